// Runs gates on planes of 1024 lanes, with the widest vectors that the CPU has.
#pragma once

#include "claim/user_formula.hpp"
#include "formula/schedule.hpp"

namespace everyn::formula {

using Plane = UserFormula::Evaluator::Plane;

/// Each place is the first word of a Plane.
void run_steps(std::span<const Step<u64*>> steps);

/// Roughly the cycles that it takes with AVX2.
std::size_t cost_of(const Step<std::size_t>& step);

}  // namespace everyn::formula
