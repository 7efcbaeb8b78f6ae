// Chooses between a kernel's two scans while a sweep runs.
//
// The long scan plays two vectors side by side, and is the faster one on a core of its own. When a
// second thread runs on the same core, that thread fills the idle units instead and takes half of
// the cache of decoded instructions, so the short scan wins. Neighbours come and go, so the two are
// timed again every few milliseconds, on pages that have to be played anyway.
#pragma once

#include "base/clock.hpp"
#include "counter/kernel.hpp"

namespace everyn::counter {

class FasterScan {
 public:
  /// The pages from one trial to the next.
  static constexpr unsigned kRound = 256;

  using Clock = Seconds (*)();

  explicit FasterScan(const KernelFunctions& functions, Clock now = steady_now)
      : chosen_(functions.scan), other_(functions.short_scan), now_(now) {}

  Scan operator()(Range values, const InjectedFault& fault, LaneValues& last_group);

 private:
  static Seconds steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

  ScanFunction chosen_;
  ScanFunction other_;
  Clock now_;
  unsigned page_ = 0;
  std::array<Seconds, 4> took_{};
};

}  // namespace everyn::counter
