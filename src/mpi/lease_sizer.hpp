// When a rank asks for work, and for how much. It aims at leases of about a second, whatever the
// node's speed: long enough that messages cost nothing, and short enough to lose.
#pragma once

#include <vector>

#include "base/clock.hpp"
#include "base/types.hpp"

namespace everyn::mpi {

class LeaseSizer {
 public:
  /// One value may take long, so the first lease has one for each thread.
  explicit LeaseSizer(unsigned threads) : wanted_(threads) {}

  /// Asking while half a lease is left hides the round trip.
  [[nodiscard]] bool should_ask(Count queued) const {
    return !asking_ && queued <= last_lease_ / 2;
  }

  /// How many indices to ask for, given how many still wait.
  u64 ask(Count queued) {
    if (last_lease_ > 0) {
      const auto taken = static_cast<double>(in_hand_ - std::min(queued, in_hand_));
      const double most = std::min(kFastestGrowth * static_cast<double>(last_lease_), 0x1p62);
      const Seconds took = std::max(since_request_.elapsed(), kShortestNap);
      wanted_ = static_cast<u64>(std::clamp(taken * (kLeaseTime / took), 1.0, most));
    }
    in_hand_ = queued;
    since_request_ = {};
    asking_ = true;
    return wanted_;
  }

  void receive(const std::vector<Range>& lease) {
    last_lease_ = 0;
    for (const Range range : lease) last_lease_ += range.size();
    in_hand_ += last_lease_;
    asking_ = false;
  }

  /// How long the rank may sleep. The first leases are tiny, so it looks often just after asking.
  [[nodiscard]] Seconds nap() const {
    return std::clamp(since_request_.elapsed() / 4, kShortestNap, Seconds(0.02));
  }

 private:
  static constexpr Seconds kLeaseTime{1};
  static constexpr Seconds kShortestNap{2e-4};
  static constexpr double kFastestGrowth = 8;

  u64 wanted_;
  Count last_lease_ = 0;
  Count in_hand_ = 0;  ///< What was queued at the last request, and what has come since.
  bool asking_ = false;
  Stopwatch since_request_;
};

}  // namespace everyn::mpi
