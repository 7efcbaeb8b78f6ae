// One sweep from its options to its exit code: open the ledger, plan, play while saving now and
// then, and report. Whatever goes wrong on the way, what is already known is saved and reported.
#pragma once

#include "options/sweep_options.hpp"
#include "os/deadline.hpp"
#include "report/summary.hpp"
#include "run/remote_workers.hpp"

namespace everyn {

/// The sweep alone, for a caller that has several to run or prints the result in its own way.
Summary sweep_to_summary(const SweepOptions& options, const ClaimFactory& make_claim,
                         RemoteWorkers& remote, const Deadline& deadline);

/// The plan that the sweep would have, made without locking or writing its ledger.
Plan plan_without_writing(const SweepOptions& options, const ClaimFactory& make_claim,
                          const HostSet& hosts);

/// Sweeps, or estimates, and prints the result.
ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim,
                   RemoteWorkers& remote);

inline ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim) {
  RemoteWorkers none;
  return run_sweep(options, make_claim, none);
}

}  // namespace everyn
