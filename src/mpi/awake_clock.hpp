// A clock that stands still while this process does. When a scheduler suspends a whole job, no rank
// can speak, and that must not pass for the silence of one.
#pragma once

#include <algorithm>
#include <utility>

#include "base/clock.hpp"

namespace everyn::mpi {

class AwakeClock {
 public:
  /// The time since construction. Call it many times a second: a longer gap counts as a short one.
  Seconds now() {
    const Seconds real = watch_.elapsed();
    return awake_ += std::min(real - std::exchange(last_real_, real), kLongestGap);
  }

 private:
  static constexpr Seconds kLongestGap{0.2};

  Stopwatch watch_;
  Seconds last_real_{};
  Seconds awake_{};
};

}  // namespace everyn::mpi
