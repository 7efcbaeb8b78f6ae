// The side of every other rank: it asks for work as it runs out, and sends back what it finished.
#pragma once

#include "mpi/channel.hpp"
#include "run/plan.hpp"

namespace everyn::mpi {

/// Checks that this rank would do the job that rank 0 sent, and then works on it.
void follow(const Message& job, const SweepOptions& options, const ClaimFactory& make_claim);

/// Answers the job with a refusal or a failure, and waits to be sent home.
void decline(Tag tag, const std::string& reason);

Message wait_for_leader();

}  // namespace everyn::mpi
