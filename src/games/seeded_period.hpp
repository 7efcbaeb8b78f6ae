// The outcomes of the subtraction game {1, b, b+1}, when the heaps below 0 are given outcomes too.
#pragma once

#include "base/stop.hpp"
#include "base/types.hpp"

namespace everyn::games {

/// The least period into which w settles, where w(x) is 0 if w(x-1), w(x-b) and w(x-b-1) are all
/// 1, and else 1. Before 0, w is all ones and then 0111, n times. It needs b >= max(4n, 1).
u64 least_seeded_period(u64 n, u64 b, const StopToken& stop);

}  // namespace everyn::games
