// The table of provers.
#pragma once

#include "model/claim.hpp"
#include "proof/proof.hpp"

namespace everyn::proof {

bool offers_proof(std::string_view claim);

/// Throws BadInput unless offers_proof().
void require_offered(std::string_view claim);

/// Each listed mismatch has been confirmed by checking that N in the plain way. Throws TooHard,
/// or BadInput if the proof needs BuDDy and this build lacks it.
Result prove(const Claim& claim, const Request& request);

/// The claim's plain check of one N. Throws RunError if it finds no mismatch there.
Mismatch confirm(const Claim& claim, u64 n);

}  // namespace everyn::proof
