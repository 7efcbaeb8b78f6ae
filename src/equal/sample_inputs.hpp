// Inputs to try where not all can be. Unlike the library's samples, these need no number for each
// combination, so there may be more than 2^64 of them.
#pragma once

#include "code_proofs/protocol.hpp"

namespace everyn::equal {

using code_proofs::Input;

/// Up to `most` distinct inputs within the axes' keys, always the same. The plainest edges come
/// first, and then edges and random values mixed.
std::vector<Input> sample_inputs(const Axes& axes, std::size_t most);

}  // namespace everyn::equal
