// How work is asked to end early. The asker sets a flag, and the work looks at it often.
#pragma once

#include <atomic>
#include <exception>
#include <stdexcept>

namespace everyn {

/// Unwinds work that nobody waits for any more.
class Abandoned : public std::exception {};

/// A claim ends the run early, because it has already failed and going on would only do harm. The
/// message completes "Stopped by".
class GivenUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class StopToken {
 public:
  void request() { requested_.store(true, std::memory_order_relaxed); }
  void reset() { requested_.store(false, std::memory_order_relaxed); }
  [[nodiscard]] bool requested() const { return requested_.load(std::memory_order_relaxed); }

  /// Long work calls this every few milliseconds at least.
  void poll() const {
    if (requested()) throw Abandoned();
  }

 private:
  std::atomic<bool> requested_{false};
};

}  // namespace everyn
