// One sweep from its options to its exit code.
#pragma once

#include "run/peers.hpp"
#include "run/sweep_options.hpp"

namespace everyn {

ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim, Peers& peers);

inline ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim) {
  Peers none;
  return run_sweep(options, make_claim, none);
}

}  // namespace everyn
