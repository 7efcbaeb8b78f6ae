// The values at which code tends to break. Both lists ascend without repeats.
#pragma once

#include <vector>

#include "base/types.hpp"

namespace everyn {

/// Within the range: 0..4096, 2^k+d for d from -1024 to 1024, up to three set bits, one or two
/// runs of ones, and the 1025 values at each end of the range.
std::vector<u64> edge_values(Range range);

/// Within the range: 2^k+d for d from -3 to 3.
std::vector<u64> core_edge_values(Range range);

}  // namespace everyn
