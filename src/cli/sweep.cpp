// `everyn sweep`: its options. src/run does the work.
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "run/sweep_run.hpp"

namespace everyn::cli {

Command sweep_command(RemoteWorkers* remote) {
  std::vector<Option> options = common_sweep_options();
  options.insert(
      options.end(),
      {
          claim_option(),
          parameter_option(),
          formula_option(),
          {"--code", "FILE", "Check this C, C++ or Python solution instead"},
          {"--program", "COMMAND", "Check this command, which speaks the puzzle's format, instead"},
          {"--kernel", "NAME", "auto, scalar, portable, sse4, avx2, avx512 or neon"},
      });
  return {"sweep",
          "Play every N of a range (2^32 values unless told) against the closed form",
          std::move(options),
          {"everyn sweep --from 2^64-1e9 --to max",
           "everyn sweep --inputs spread --ledger night.ledger --time-limit 8h",
           "everyn sweep --formula 'popcount(n)' --to 1e6", "everyn sweep wythoff -p d=2"},
          [remote](const Arguments& arguments) {
            const SweepOptions sweep = read_sweep_options(arguments);
            return remote != nullptr ? run_sweep(sweep, make_claim, *remote)
                                     : run_sweep(sweep, make_claim);
          }};
}

}  // namespace everyn::cli
