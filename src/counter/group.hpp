// Up to 1024 values that a kernel has played, lane by lane.
#pragma once

#include "claim/checker.hpp"
#include "counter/kernel.hpp"
#include "inputs/job.hpp"

namespace everyn::counter {

/// "counter" or "counter-winner", before any candidate is attached.
ClaimInfo claim_info(Question question);

/// Adds the sums of `count` values in N's page to the totals and the digest.
void add_sums(Tally& tally, Question question, u64 n, u64 count, const Sums& sums);

GroupBits differing_lanes(const LaneValues& a, const LaneValues& b);

class Group {
 public:
  Group(const Kernel& kernel, Question question, InjectedFault fault = {})
      : functions_(kernel.functions(question)), question_(question), fault_(fault) {}
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// Plays the values a group at a time, adds their totals and digest, and calls `visit` for each
  /// group.
  template <class Visit>
  void play(Range values, Tally& tally, Visit visit) {
    for_each_aligned_piece(values, kGroupBits, [&](Range piece) {
      play_piece(piece, tally);
      visit();
    });
  }

  /// Like play(), but quicker, because `visit` gets no closed_form().
  template <class Visit>
  void simulate(Range values, Tally& tally, Visit visit) {
    for_each_aligned_piece(values, kGroupBits + kRunBits, [&](Range run) {
      if (run.first % kGroupSize != 0 || (run.last + 1) % kGroupSize != 0) {
        play(run, tally, visit);
        return;
      }
      for (const LaneValues& group : simulate_run(run, tally)) {
        simulated_ = &group;
        visit();
        base_ += kGroupSize;
      }
    });
  }

  template <class Visit>
  void play(std::span<const u64> values, Tally& tally, Visit visit) {
    for (std::size_t done = 0; done < values.size(); done += kGroupSize) {
      play_piece(values.subspan(done, std::min(kGroupSize, values.size() - done)), tally);
      visit();
    }
  }

  /// The lanes that hold values.
  [[nodiscard]] Range lanes() const { return lanes_; }
  /// The values if they came as a list. Else it is empty, and lane 0 stands for a multiple of 1024.
  [[nodiscard]] std::span<const u64> list() const { return list_; }
  [[nodiscard]] u64 n_at(std::size_t lane) const {
    return list_.empty() ? base_ + lane : list_[lane];
  }
  [[nodiscard]] const LaneValues& simulated() const { return *simulated_; }
  [[nodiscard]] const LaneValues& closed_form() const;

  /// Gives an audit the simulated values, if it has asked for them.
  void note_values(Findings& findings) const {
    if (!findings.keeps_values) return;
    for_each_value(lanes_, [&](u64 lane) { findings.note_value(simulated().at(lane)); });
  }

  /// Calls `visit` with each lane that holds a value and whose bit is set in `bits`.
  template <class Visit>
  void for_each_lane(const GroupBits& bits, Visit visit) const {
    for (std::size_t word = 0; word < kGroupWords; ++word) {
      for (u64 rest = bits[word] & used_[word]; rest != 0; rest &= rest - 1)
        visit(64 * word + ctz(rest));
    }
  }

 private:
  // So many groups spread the cost of starting the kernel, and still fit the first-level cache.
  static constexpr unsigned kRunBits = 3;

  std::span<const LaneValues> simulate_run(Range values, Tally& tally);
  void play_piece(Range values, Tally& tally);
  void play_piece(std::span<const u64> values, Tally& tally);
  void use_lanes(Range lanes);

  Trace trace_;
  std::array<LaneValues, std::size_t{1} << kRunBits> run_;
  const LaneValues* simulated_ = nullptr;  // in trace_ or in run_
  KernelFunctions functions_;
  Question question_;
  InjectedFault fault_;
  Range lanes_{1, 0};
  GroupBits used_{};
  u64 base_ = 0;
  std::span<const u64> list_;
};

}  // namespace everyn::counter
