// The Counter game's induction as SMT-LIB, so that another tool can confirm it without trusting
// ours.
#pragma once

#include <string>

#include "counter/rules.hpp"
#include "formula/expression.hpp"

namespace everyn::proofs {

/// The Counter game's induction over 1..last as SMT-LIB, from the same rules that run. A solver
/// answers `unsat` exactly if the closed form, or the formula, is right for all of them.
std::string counter_induction(counter::Question question,
                              const std::optional<formula::Expression>& formula, u64 last);

}  // namespace everyn::proofs
