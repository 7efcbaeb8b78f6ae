#pragma once

#include <functional>
#include <vector>

#include "run/plan.hpp"

namespace everyn {

/// Other processes that take work from this one's queue. This base class stands for none.
class RemoteWorkers {
 public:
  using Record = std::function<void(const Coverage&)>;

  virtual ~RemoteWorkers() = default;

  /// Throws BadInput if one of them has another build or job.
  virtual void start(const Plan& /*plan*/) {}

  /// Answers requests, and records results, for up to `time`. True when no work is in hand
  /// anywhere. Throws RunError if a peer failed.
  virtual bool serve(Driver& driver, Seconds time, const Record& /*record*/) {
    return driver.wait(time);
  }

  /// Why a peer wants the run to stop, if one does.
  [[nodiscard]] virtual std::optional<std::string> stop_reason() const { return std::nullopt; }

  /// Tells them to stop and records their last results. Throws RunError if a peer failed.
  virtual void finish(const Record& /*record*/) {}

  [[nodiscard]] virtual unsigned threads() const { return 0; }

  /// Given what all of them and this process checked. Empty if there are no ranks.
  [[nodiscard]] virtual std::vector<Count> checked_by_rank(Count /*total*/) const { return {}; }
};

}  // namespace everyn
