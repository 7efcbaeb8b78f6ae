// Compares results that were saved, each benchmark by the best evidence that its two sides hold.
#pragma once

#include "benchmarks/comparison.hpp"

namespace everyn::benchmarks {

Comparison compare_results(const Results& before, const Results& after, const Rules& rules);

}  // namespace everyn::benchmarks
