// After no decision, the one step that is most likely to get one.
#pragma once

#include "benchmarks/comparison.hpp"

namespace everyn::benchmarks {

/// Nothing if there is a decision.
std::optional<std::string> advice_on(const Comparison& comparison);

}  // namespace everyn::benchmarks
