// Measures each core alone and checks its answers. The cores take turns, so that a slow moment of
// the machine falls on all of them alike.
#pragma once

#include "counter/kernel.hpp"
#include "counter/node_speed.hpp"

namespace everyn::counter {

struct CoreSpeed {
  unsigned core = 0;  ///< As the kernel numbers it.
  u64 values = 0;     ///< In each repetition.
  std::vector<Repetition> repetitions{};
  std::optional<std::string> fault{};  ///< Its first wrong answer. It is not measured after that.
};

/// Every core that this process may run on. It takes about `time`, but makes at least ten
/// repetitions.
std::vector<CoreSpeed> measure_cores(const Kernel& kernel, Seconds time);

}  // namespace everyn::counter
