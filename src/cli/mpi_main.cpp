// everyn-mpi: the command `sweep` of everyn, spread over the ranks of an MPI job.
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "cli/own_tools.hpp"
#include "mpi/launch.hpp"

int main(int argc, char** argv) {
  everyn::cli::offer_own_tools();
  const auto make_program = [](everyn::RemoteWorkers& remote) {
    everyn::Command sweep = everyn::cli::sweep_command(&remote);
    sweep.examples = {
        "mpirun --bind-to none --map-by ppr:1:node everyn-mpi sweep --to 2^48 --ledger run.ledger "
        "--time-limit 8h",
        "srun --mpi=pmix everyn-mpi sweep --ledger run.ledger"};
    return everyn::Program{"everyn-mpi", "One sweep across many machines", {sweep}};
  };
  return everyn::mpi::launch({argv + 1, argv + argc}, make_program, everyn::cli::make_claim);
}
