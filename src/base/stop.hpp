#pragma once

#include <atomic>
#include <exception>

namespace everyn {

/// Unwinds work that nobody waits for any more. The block it belonged to is dropped whole.
class Abandoned : public std::exception {};

class StopToken {
 public:
  void request() { requested_.store(true, std::memory_order_relaxed); }
  [[nodiscard]] bool requested() const { return requested_.load(std::memory_order_relaxed); }

  /// Long work calls this every few milliseconds at least.
  void poll() const {
    if (requested()) throw Abandoned();
  }

 private:
  std::atomic<bool> requested_{false};
};

}  // namespace everyn
