// A pair of functions as a claim that the engine can sweep.
#pragma once

#include "claim/claim.hpp"
#include "functions/pair.hpp"

namespace everyn {

std::shared_ptr<const Claim> pair_claim(FunctionPair pair, std::optional<Seconds> hang_limit);

}  // namespace everyn
