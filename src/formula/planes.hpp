// The fastest path for cheap formulas: their circuit runs a gate at a time on planes of 1024 lanes.
// Counting bits then costs a few gates for each plane, and the result needs no unpacking to be
// compared with the game's. Every gate runs for every N; nothing is kept for the high planes.
#pragma once

#include "claim/user_formula.hpp"
#include "formula/circuit.hpp"

namespace everyn::formula {

/// Adds sliced_values() to `by_values`, which still serves lists and the values of mismatches.
std::unique_ptr<UserFormula::Evaluator> plane_evaluator(
    const Circuit& circuit, std::unique_ptr<UserFormula::Evaluator> by_values);

/// Roughly the cycles that 1024 values take with AVX2.
std::size_t cost_on_planes(const Circuit& circuit);

}  // namespace everyn::formula
