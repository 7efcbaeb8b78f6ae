#include "guard/watchdog.hpp"

#include "os/deadline.hpp"

namespace everyn {
namespace {

constexpr Seconds kTick{0.05};
constexpr Seconds kFirstHangLimit{10};
constexpr Seconds kLaterHangLimit{1};
constexpr Seconds kPatienceAtTheEnd{0.14};
constexpr Seconds kPatienceWithTheAllocator{5};

}  // namespace

Watchdog::Watchdog(std::optional<Seconds> limit) : chosen_limit_(limit) {}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
  }
  ending_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Watchdog::watch(Guard& guard) {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) thread_ = std::thread([this] { patrol(); });
  watched_.push_back({&guard});
}

void Watchdog::forget(const Guard& guard) {
  const std::scoped_lock lock(mutex_);
  watched_.remove_if([&](const Watched& watched) { return watched.guard == &guard; });
}

Seconds Watchdog::limit() const {
  return chosen_limit_.value_or(
      std::max(hang_known_ ? kLaterHangLimit : kFirstHangLimit, 10 * longest_call_.load()));
}

void Watchdog::patrol() {
  std::unique_lock lock(mutex_);
  while (!ending_.wait_for(lock, kTick, [&] { return ended_; })) {
    for (Watched& watched : watched_) look_at(watched);
  }
}

void Watchdog::look_at(Watched& watched) {
  Guard& guard = *watched.guard;
  const Guard::Position now = guard.position();
  if (!now.inside() || now != watched.position) {
    longest_call_ = std::max(longest_call_.load(), watched.stuck_for);
    watched = {&guard, now};
    return;
  }
  watched.stuck_for += kTick;
  const bool ending = (called_off_ || deadline_has_come()) && watched.stuck_for > kPatienceAtTheEnd;
  if (guard.recovering()) {
    if (watched.stuck_for > kPatienceWithTheAllocator)
      guard.end_process("a function crashed or hung while it held the memory allocator's lock");
  } else if (const bool hangs = watched.stuck_for >= limit(); hangs || ending) {
    guard.interrupt(now, hangs ? Interruption::Kind::hang : Interruption::Kind::stop);
    watched.stuck_for = {};
  }
}

}  // namespace everyn
