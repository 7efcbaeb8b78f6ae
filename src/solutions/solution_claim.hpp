// The claim `counter-winner`, against a user's solution.
#pragma once

#include "claim/claim.hpp"
#include "counter/kernel.hpp"

namespace everyn::solutions {

/// Compiles the code, if it is a file. Throws BadInput.
std::shared_ptr<const Claim> make_solution_claim(const Candidate& candidate,
                                                 const counter::Kernel& kernel);

}  // namespace everyn::solutions
