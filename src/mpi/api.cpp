// The entry point of a library program that runs under MPI.
#include "everyn/mpi.hpp"
#include "guard/float_modes.hpp"
#include "library/user_program.hpp"
#include "mpi/launch.hpp"

namespace everyn {

int mpi_main(int argc, const char* const* argv, const Check& check) {
  const NamedClaim claim = user_claim(check);
  const ModesInForce own_modes(FloatModes::standard());
  return mpi::launch(
      {argv + 1, argv + argc},
      [&](RemoteWorkers& remote) { return user_program(argv[0], {claim}, remote); }, claim.make);
}

}  // namespace everyn
