#pragma once

#include "run/command_line.hpp"
#include "run/peers.hpp"

namespace everyn::mpi {

/// Starts MPI, runs the program's one command, `sweep`, on rank 0 with the other ranks as its
/// peers, and ends MPI. Only rank 0 prints, and only it returns a verdict.
int launch(std::vector<std::string> arguments, const std::function<Program(Peers&)>& make_program,
           const ClaimFactory& make_claim);

}  // namespace everyn::mpi
