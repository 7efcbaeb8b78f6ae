// Inputs to try where not all can be. No ledger holds these, so they may change.
#pragma once

#include "inputs/axes.hpp"

namespace everyn {

/// Up to `most` distinct inputs within the axes' keys, always the same. The plainest edges come
/// first, and then edges and random values mixed.
std::vector<Keys> sample_inputs(const Axes& axes, std::size_t most);

}  // namespace everyn
