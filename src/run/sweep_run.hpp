// One sweep from its options to its exit code: open the ledger, plan, play while saving now and
// then, and report. Whatever goes wrong on the way, what is already known is saved and reported.
#pragma once

#include "options/sweep_options.hpp"
#include "run/remote_workers.hpp"

namespace everyn {

ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim,
                   RemoteWorkers& remote);

inline ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim) {
  RemoteWorkers none;
  return run_sweep(options, make_claim, none);
}

}  // namespace everyn
