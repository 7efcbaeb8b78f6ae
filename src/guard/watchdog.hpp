// A thread that interrupts guarded calls which last too long. It counts its own ticks and reads no
// clock, so time in which the whole process was suspended does not make a hang.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "guard/guard.hpp"

namespace everyn {

class Watchdog {
 public:
  /// With no limit it chooses one: 10 s, or 1 s once a hang is known, but always ten times the
  /// longest call that has ended.
  explicit Watchdog(std::optional<Seconds> limit);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  void watch(Guard& guard);
  void forget(const Guard& guard);

  [[nodiscard]] Seconds limit() const;
  void note_hang() { hang_known_ = true; }

  /// The run is ending, as it also is after a signal or the time limit. Calls that are stuck are
  /// then interrupted at once, with Interruption::Kind::stop.
  void call_off() { called_off_ = true; }

 private:
  struct Watched {
    Guard* guard = nullptr;
    Guard::Position position{};
    Seconds stuck_for{};
  };

  void patrol();
  void look_at(Watched& watched);

  const std::optional<Seconds> chosen_limit_;
  std::atomic<Seconds> longest_call_{};
  std::atomic<bool> hang_known_{false};
  std::atomic<bool> called_off_{false};

  std::mutex mutex_;  // guards the two below
  std::list<Watched> watched_;
  bool ended_ = false;
  std::condition_variable ending_;
  std::thread thread_;
};

}  // namespace everyn
