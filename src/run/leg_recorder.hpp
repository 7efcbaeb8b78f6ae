// The running leg's account: it takes in finished work from this machine and from others, and can
// at any moment give the ledger as it would be if the leg ended there.
//
// The leg's tiles are kept apart from the earlier ones until then. So a second run of a tile grows
// to its full size before it meets the first, and the two can be compared.
#pragma once

#include "run/plan.hpp"

namespace everyn {

class LegRecorder {
 public:
  /// Starts a new leg on the plan's ledger. The plan must outlive the recorder.
  explicit LegRecorder(const Plan& plan);

  /// Credits the work to the host.
  void record(const std::string& host, Harvest harvest);

  /// Says that these indices have been given out a second time. Their blocks are then also kept
  /// unmerged, so that a late result can be compared with one that is already part of a tile.
  void expect_repeats(const RangeSet& indices) { given_twice_.add(indices); }

  /// Keeps a failed audit or self-check for every later report.
  void record_fault(const std::string& host, const std::string& message, bool from_outside);

  /// Says that `threads` more threads work on the host from now on. Each process calls it once.
  void add_threads(const std::string& host, const std::string& cpu, const std::string& kernel,
                   unsigned threads);

  /// Sets the leg's running time.
  void note_time(Seconds elapsed, std::optional<Seconds> cpu_seconds = std::nullopt);
  void end(std::string reason) { leg_.stopped_by = std::move(reason); }

  /// The indices that this leg has finished.
  [[nodiscard]] const RangeSet& finished() const { return leg_.indices; }
  [[nodiscard]] Count checked() const { return leg_.checked; }
  [[nodiscard]] Count mismatches() const { return mismatches_; }

  /// Consolidated, with this leg as its last.
  [[nodiscard]] Ledger ledger();

 private:
  struct Team {
    HostWork work;
    unsigned threads = 0;
  };

  void compare_repeats(const RangeSet& repeated);
  void merge_own_tiles();

  const Plan& plan_;
  const std::set<Block> blocks_run_again_;
  Leg leg_;
  std::map<std::string, Team> teams_;
  Coverage coverage_;
  RangeSet given_twice_;
  std::vector<Tile> blocks_given_twice_;
  std::size_t tiles_after_merge_ = 0;
  Count mismatches_ = 0;
  std::set<HostFault> faults_;
  std::set<std::string> remarks_;
};

}  // namespace everyn
