// One sweep from its options to its exit code.
#pragma once

#include "run/remote_workers.hpp"
#include "options/sweep_options.hpp"

namespace everyn {

ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim, RemoteWorkers& remote);

inline ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim) {
  RemoteWorkers none;
  return run_sweep(options, make_claim, none);
}

}  // namespace everyn
