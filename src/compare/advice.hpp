// After no decision, the one step that is most likely to get one.
#pragma once

#include "compare/comparison.hpp"

namespace everyn::compare {

/// Nothing if there is a decision.
std::optional<std::string> advice_on(const Comparison& comparison);

}  // namespace everyn::compare
