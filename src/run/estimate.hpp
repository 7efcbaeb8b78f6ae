// `sweep --estimate`: a short run of the real thing, scaled up to the work that is left.
#pragma once

#include "os/deadline.hpp"
#include "run/plan.hpp"

namespace everyn {

/// Measures for about a second and prints what the plan's work would take. It gives no verdict.
ExitCode print_estimate(const Plan& plan, const Deadline& deadline, bool json);

}  // namespace everyn
