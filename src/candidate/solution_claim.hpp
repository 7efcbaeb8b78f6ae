// The claim `counter-winner`, against a user's solution.
#pragma once

#include "counter/kernel.hpp"
#include "model/claim.hpp"

namespace everyn::candidate {

/// Compiles the code, if it is a file. Throws BadInput.
std::shared_ptr<const Claim> make_solution_claim(const Candidate& candidate,
                                                 const counter::Kernel& kernel);

}  // namespace everyn::candidate
