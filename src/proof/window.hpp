#pragma once

#include "model/claim.hpp"
#include "proof/proof.hpp"

namespace everyn::proof {

/// For a game whose check repeats: runs the sweep's own check on the preperiod and one period,
/// and counts how often each failure recurs in the range.
Result prove_by_window(const Claim& claim, const Request& request);

}  // namespace everyn::proof
