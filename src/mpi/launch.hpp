// The life of one rank, from the start of MPI to its end. Rank 0 leads and the others follow.
#pragma once

#include "options/command_line.hpp"
#include "run/remote_workers.hpp"

namespace everyn::mpi {

/// Starts MPI, runs the program's one command, `sweep`, on rank 0 with the other ranks as its
/// remote, and ends MPI. Only rank 0 prints, and only it returns a verdict.
int launch(const std::vector<std::string>& arguments,
           const std::function<Program(RemoteWorkers&)>& make_program,
           const ClaimFactory& make_claim);

}  // namespace everyn::mpi
