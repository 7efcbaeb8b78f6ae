// Compares results that were saved, each benchmark by the best evidence that its two sides hold.
#pragma once

#include "compare/comparison.hpp"

namespace everyn::compare {

Comparison compare_results(const Results& before, const Results& after, const Rules& rules);

}  // namespace everyn::compare
