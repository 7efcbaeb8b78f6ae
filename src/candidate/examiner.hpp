// Runs a solution under time limits, and pins what goes wrong to one N.
#pragma once

#include <atomic>

#include "candidate/solution.hpp"
#include "base/stop.hpp"

namespace everyn::candidate {

/// Alone, an N gets this long, and three times what the solution takes to start.
inline constexpr Seconds kHangLimit{2};

/// What all workers learn about a solution's speed.
class StartTime {
 public:
  [[nodiscard]] bool known() const { return quickest_.load() != kUnknown; }

  /// The quickest run so far, or a guess that is ample for a virtual machine.
  [[nodiscard]] Seconds get() const { return known() ? quickest_.load() : Seconds(1); }

  void note(Seconds run) {
    if (run < quickest_.load()) quickest_ = run;
  }

 private:
  static constexpr Seconds kUnknown = Seconds::max();
  std::atomic<Seconds> quickest_{kUnknown};
};

/// Starts the detail of a fault that does not show on its N alone.
inline constexpr std::string_view kOnlyInBatch = "only in a batch";

/// "the answer for N = 3 is wrong", "a surplus line".
std::string symptom_of(const Mismatch& fault);

/// The plain simulator's winner.
u64 true_winner(u64 n);

class Examiner {
 public:
  Examiner(const Solution& solution, StartTime& start_time)
      : solution_(solution), start_time_(start_time), runner_(solution.make_runner()) {}

  /// A batch of several values gets only a short time: running out of it is a reason to look
  /// closer, never a verdict.
  Answers run(const Batch& batch, bool fresh, const StopToken& stop);

  /// What is wrong with N on its own, if anything.
  std::optional<Mismatch> alone(u64 n, const StopToken& stop);

  /// The breakdown or the first wrong answer of a batch that is given ample time.
  std::optional<Mismatch> first_fault(const Batch& batch, const StopToken& stop) {
    return fault_from(0, batch, Patience::full, stop);
  }

  /// For a batch that broke down. Nothing if it was only slow.
  std::optional<Mismatch> pin_breakdown(const Batch& batch, const Breakdown& breakdown,
                                        const StopToken& stop);

  /// For a batch that goes wrong at its last value, which is right on its own. Nothing if it goes
  /// right when given ample time.
  std::optional<Mismatch> pin_to_earlier(const Batch& batch, const StopToken& stop);

 private:
  enum class Patience : std::uint8_t { brief, full };
  Answers timed_run(const Batch& batch, bool fresh, Patience patience, const StopToken& stop);

  /// What is wrong with the batch as a whole, or with an answer from number `start` on.
  std::optional<Mismatch> fault_from(std::size_t start, const Batch& batch, Patience patience,
                                     const StopToken& stop);

  std::optional<Mismatch> fault_at_end(const Batch& batch, Patience patience,
                                       const StopToken& stop) {
    return fault_from(batch.size - 1, batch, patience, stop);
  }

  const Solution& solution_;
  StartTime& start_time_;
  std::unique_ptr<Runner> runner_;
  Seconds per_value_{};
};

}  // namespace everyn::candidate
