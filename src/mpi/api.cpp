// The entry point of a library program that runs under MPI.
#include "everyn/mpi.hpp"
#include "library/user_claim.hpp"
#include "mpi/launch.hpp"

namespace everyn {

int mpi_main(int argc, const char* const* argv, const Check& check) {
  return mpi::launch(
      {argv + 1, argv + argc},
      [&](RemoteWorkers& remote) { return user_program(argv[0], check, remote); },
      user_claim_factory(check));
}

}  // namespace everyn
