// The side of every rank but 0: it asks for work as it runs out, and sends back what it finished.
#pragma once

#include "mpi/leader_link.hpp"
#include "run/plan.hpp"

namespace everyn::mpi {

/// Checks that this rank would do the job that rank 0 sent, and then works on it until it is told
/// to stop or cannot go on. Whatever goes wrong is reported to rank 0.
void follow(LeaderLink& link, const Message& job, const SweepOptions& options,
            const ClaimFactory& make_claim);

}  // namespace everyn::mpi
