#include "os/deadline.hpp"

#include <atomic>

#include "base/stop.hpp"
#include "os/signals.hpp"
#include "text/duration.hpp"

namespace everyn {
namespace {

// By the steady clock.
std::atomic<Seconds> process_ends_at{Seconds::max()};

Seconds steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace

Deadline::Deadline(std::optional<Seconds> limit) : limit_(limit) {
  catch_stop_signals();
  if (limit) process_ends_at = steady_time() + *limit;
}

Deadline::~Deadline() { process_ends_at = Seconds::max(); }

std::optional<std::string> Deadline::reached() const {
  if (auto signal = stop_signal()) return signal;
  if (limit_ && elapsed() >= *limit_) return "the time limit of " + duration_text(*limit_);
  return std::nullopt;
}

bool deadline_has_come() { return stop_signal() || steady_time() >= process_ends_at.load(); }

void poll_deadline() {
  if (deadline_has_come()) throw Abandoned();
}

}  // namespace everyn
