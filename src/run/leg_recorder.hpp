// The running leg's account: it takes in finished work from this machine and from others, and can
// at any moment give the ledger as it would be if the leg ended there.
#pragma once

#include "run/plan.hpp"

namespace everyn {

class LegRecorder {
 public:
  /// Starts a new leg on the plan's ledger. The plan must outlive the recorder.
  explicit LegRecorder(const Plan& plan);
  LegRecorder(const LegRecorder&) = delete;
  LegRecorder& operator=(const LegRecorder&) = delete;

  /// Credits the work to the host.
  void record(const std::string& host, Harvest harvest);

  /// Says that these indices have been given out a second time. Their blocks then stay unmerged, so
  /// that a late result can be compared with them.
  void expect_repeats(const RangeSet& indices) { rules_.kept_apart.add(indices); }

  /// Keeps a failed audit or self-check for every later report.
  void record_fault(HostFault fault);

  /// Says that `threads` more threads work on the host from now on. Each process calls it once.
  void add_threads(const std::string& host, const std::string& cpu, const std::string& kernel,
                   unsigned threads);

  /// Sets the leg's running time.
  void note_time(Seconds elapsed, std::optional<Seconds> cpu_seconds = std::nullopt);
  void end(std::string reason) { leg_.stopped_by = std::move(reason); }

  /// The indices that this leg has finished.
  [[nodiscard]] const RangeSet& finished() const { return leg_.indices; }
  [[nodiscard]] bool runs_again() const { return !rules_.cuts.empty(); }
  [[nodiscard]] Count checked() const { return leg_.checked; }
  [[nodiscard]] Count mismatches() const { return mismatches_; }
  [[nodiscard]] std::optional<u64> smallest_failing() const { return smallest_failing_; }

  /// Consolidated, with this leg as its last.
  [[nodiscard]] Ledger ledger();

 private:
  struct Team {
    HostWork work;
    unsigned threads = 0;
  };

  void merge_own_tiles();

  const Plan& plan_;
  MergeRules rules_;
  Leg leg_;
  std::map<std::string, Team> teams_;
  Coverage coverage_;
  std::size_t tiles_after_merge_ = 0;
  Count mismatches_ = 0;
  std::optional<u64> smallest_failing_;
  std::set<HostFault> faults_;
  std::set<std::string> remarks_;
};

}  // namespace everyn
