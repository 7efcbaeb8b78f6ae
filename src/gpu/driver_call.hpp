// A GPU's driver can hang in any call, and may take over the signals. So each call runs on a thread
// that can be left behind, and the handlers are put back after it.
#pragma once

#include <functional>
#include <future>
#include <thread>

#include "base/clock.hpp"
#include "base/stop.hpp"

namespace everyn::gpu {

/// Must come before the first call of a real driver, on the thread that starts all others.
void prepare_for_drivers();

/// How long a launch may take: 30 s, or $EVERYN_DEVICE_PATIENCE. Throws BadInput.
Seconds launch_patience();

/// Throws Abandoned after a stop or the process's deadline, and RunError after `limit`.
void wait_for_driver(const std::function<bool(Seconds)>& is_ready, Seconds limit,
                     const StopToken& stop);

template <class Result>
class DriverCall {
 public:
  /// `call` must own all that it uses.
  explicit DriverCall(std::function<Result()> call) {
    std::packaged_task<Result()> task(std::move(call));
    result_ = task.get_future();
    std::thread(std::move(task)).detach();
  }

  Result result(Seconds limit, const StopToken& stop = {}) {
    wait_for_driver(
        [&](Seconds time) { return result_.wait_for(time) == std::future_status::ready; }, limit,
        stop);
    return result_.get();
  }

 private:
  std::future<Result> result_;
};

}  // namespace everyn::gpu
