// The games' own checks, one move deep, run on symbolic words.
#pragma once

#include "games/engine/game.hpp"
#include "proofs/proof.hpp"

namespace everyn::proofs {

/// The subtraction games need a formula in the request: their own closed form is a table.
Result prove_symbolically(const games::SymbolicRules& rules, const Request& request,
                          const Describe& confirm);

}  // namespace everyn::proofs
