// What `everyn check` does: four sweeps of a solution, from the values where solutions break most
// often to those where they seldom do, within one time limit. Only the first must finish.
#pragma once

#include "claim/claim.hpp"
#include "report/summary.hpp"

namespace everyn::solutions {

/// Stops at the first stage that fails. Throws BadInput for a solution that cannot be run.
Summary check_in_stages(const std::shared_ptr<const Claim>& claim, unsigned threads, Seconds limit);

}  // namespace everyn::solutions
