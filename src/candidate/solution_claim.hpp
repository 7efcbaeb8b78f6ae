// The claim `counter-winner`, against a user's solution.
#pragma once

#include "model/claim.hpp"
#include "counter/kernel.hpp"

namespace everyn::candidate {

class SolutionClaim : public Claim {
 public:
  using Claim::Claim;

  /// Whether a fault is being pinned down, waits to be recorded, or was dropped by a stop.
  [[nodiscard]] virtual bool has_open_case() const = 0;
};

/// Compiles the code, if it is a file. Throws BadInput.
std::shared_ptr<const SolutionClaim> make_solution_claim(const Candidate& candidate,
                                                         const counter::Kernel& kernel);

}  // namespace everyn::candidate
