// Runs a solution under time limits. A run that is late is never blamed at once: the machine may be
// busy, or the solution slow to start. A second process runs beside it to tell which it is.
#pragma once

#include "base/stop.hpp"
#include "solutions/profile.hpp"
#include "solutions/solution.hpp"

namespace everyn::solutions {

/// Alone, an N gets this long, and three times what the solution takes to start.
inline constexpr Seconds kHangLimit{2};

/// The plain simulator's winner.
u64 true_winner(u64 n);

/// One worker's. Its runs throw Abandoned on a stop, and BadInput for a solution that cannot be
/// started or never reads its input.
class TimedRunner {
 public:
  TimedRunner(const Solution& solution, Profile& profile)
      : solution_(solution),
        profile_(profile),
        counting_(solution.make_runner()),
        runner_(solution.make_runner()) {}

  /// For a batch's first run, whose answers count. It ends in a hang only if a second run of the
  /// batch is late too, and that is a reason to look closer and no verdict. Throws AuditFailure if
  /// the second run answers and the first never does. A function gets all such runs in one process,
  /// however small they are, so that its state builds up as it would in a loop of the user's.
  Answers run_to_count(const Batch& batch, const StopToken& stop);

  /// In a new process, for a search. It is cut off as soon as it is late.
  Answers run_briefly(const Batch& batch, const StopToken& stop);

  /// In a new process, with so much time that a hang is real.
  Answers run_patiently(const Batch& batch, const StopToken& stop);

  /// Whether a run is late, and nobody knows yet why.
  [[nodiscard]] bool is_overdue() const { return overdue_; }

 private:
  class Timer;

  [[nodiscard]] Seconds brief_limit(const Batch& batch) const;
  Runner& spare();
  Seconds time_a_control(std::optional<Answers>& answers, const StopToken& stop);
  Answers conclude(const Batch& batch, Answers answers, Seconds took, const StopToken& stop);
  void require_reading(const Batch& batch, const Answers& answers, const StopToken& stop);

  const Solution& solution_;
  Profile& profile_;
  std::unique_ptr<Runner> counting_;
  std::unique_ptr<Runner> runner_;
  std::unique_ptr<Runner> spare_;
  bool overdue_ = false;
};

}  // namespace everyn::solutions
