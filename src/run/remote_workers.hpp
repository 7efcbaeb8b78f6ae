// Other processes that take part in a sweep, such as MPI ranks. The sweep itself knows only this
// interface, so plain everyn does not link MPI. The base class stands for having none.
#pragma once

#include <vector>

#include "os/origin.hpp"
#include "run/leg_recorder.hpp"

namespace everyn {

class RemoteWorkers {
 public:
  virtual ~RemoteWorkers() = default;

  [[nodiscard]] virtual bool exist() const { return false; }

  /// Those of all of them and of this process.
  [[nodiscard]] virtual HostSet hosts() const { return HostSet(Host(host_name())); }

  /// Throws BadInput if one of them has another build or job.
  virtual void start(const Plan& /*plan*/, LegRecorder& /*leg*/) {}

  /// Gives this process's own workers their work.
  virtual void share_out(const Plan& plan, Driver& driver) {
    driver.feed(plan.to_do);
    driver.close();
  }

  /// Answers requests, and records results, for up to `time`. True when no work is in hand
  /// anywhere. Throws RunError if one of them failed.
  virtual bool serve(Driver& driver, Seconds time, LegRecorder& /*leg*/) {
    return driver.wait(time);
  }

  /// Why one of them wants the run to stop, if one does.
  [[nodiscard]] virtual std::optional<std::string> stop_reason() const { return std::nullopt; }

  /// Tells them to stop and records their last results. Throws RunError if one of them failed.
  virtual void finish(LegRecorder& /*leg*/) {}

  /// Given what all of them and this process checked. Empty if there are no ranks.
  [[nodiscard]] virtual std::vector<Count> checked_by_rank(Count /*total*/) const { return {}; }
};

}  // namespace everyn
