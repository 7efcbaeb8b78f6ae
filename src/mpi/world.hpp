// Starts and ends MPI, and learns who takes part. These steps need every rank and cannot be polled,
// so a second thread watches them and ends the process if they take too long.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mpi/patience.hpp"

namespace everyn::mpi {

struct World {
  int rank = 0;
  std::vector<std::string> hosts;  ///< Of each rank. Only rank 0 knows them.
  Patience patience;               ///< Rank 0's.

  unsigned ranks_on_node = 1;
  unsigned cores_of_ranks = 1;  ///< Those on which any rank of this node may run.
  unsigned cores_unbound = 1;   ///< Those that this rank could use if it were not bound.
};

/// Ends the process if the other ranks do not all come before a stop signal, the time limit or the
/// end of its patience.
World start_mpi(Patience patience, std::optional<Seconds> time_limit);

/// Ends the process with `code` if the other ranks do not all come within `limit`.
void end_mpi(Seconds limit, int code);

/// Ends every rank without waiting for any, and has the launcher exit with `code`.
[[noreturn]] void abort_mpi(int code);

}  // namespace everyn::mpi
