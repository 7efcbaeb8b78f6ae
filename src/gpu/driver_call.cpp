#include "gpu/driver_call.hpp"

#include "base/errors.hpp"
#include "os/deadline.hpp"
#include "os/environment.hpp"
#include "os/exit.hpp"
#include "os/signals.hpp"
#include "text/duration.hpp"

namespace everyn::gpu {
namespace {

std::optional<SavedHandlers> handlers_before_drivers;

}  // namespace

void prepare_for_drivers() {
  if (handlers_before_drivers) return;
  forbid_clean_up();
  block_stop_signals();
  handlers_before_drivers.emplace();
}

Seconds launch_patience() {
  constexpr const char* kVariable = "EVERYN_DEVICE_PATIENCE";
  const std::string text = environment_variable(kVariable);
  return text.empty() ? Seconds(30) : parse_duration(text, kVariable);
}

void wait_for_driver(const std::function<bool(Seconds)>& is_ready, Seconds limit,
                     const StopToken& stop) {
  // Steps are counted and not the clock, so that a job that was suspended blames no device.
  constexpr Seconds kStep{0.02};
  for (Seconds waited{}; !is_ready(kStep); waited += kStep) {
    stop.poll();
    poll_deadline();
    if (waited > limit) throw RunError("it has not answered for {}", duration_text(limit));
  }
  if (handlers_before_drivers) handlers_before_drivers->restore();
}

}  // namespace everyn::gpu
