// The games' own checks, one move deep, run on symbolic words.
#pragma once

#include "model/claim.hpp"
#include "proof/proof.hpp"

namespace everyn::proof {

Result prove_power_game(const Claim& claim, const Request& request);
Result prove_subtraction_formula(const Claim& claim, const Request& request);
Result prove_pass_formula(const Claim& claim, const Request& request);

}  // namespace everyn::proof
