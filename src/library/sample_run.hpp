// The ways to run two functions that keep no ledger: a search, and samples of inputs that have no
// N.
#pragma once

#include "functions/trial.hpp"
#include "options/sweep_options.hpp"
#include "os/deadline.hpp"
#include "report/summary.hpp"

namespace everyn {

inline constexpr Count kDefaultSearchCalls = 10'000'000;

/// Whether these options ask for such a run, and not for a sweep.
bool asks_for_sample(const ClaimInfo& claim, const SweepOptions& options);

/// Runs the inputs that `options` name. A search without a count lasts for their time limit. Throws
/// BadInput for an option that only a sweep has.
Summary run_sample(FunctionPair pair, const SweepOptions& options);

/// For when no better method fits: a short search, or else edges and random inputs. It can refute,
/// but is never `holds`.
Summary run_unasked_sample(const FunctionPair& pair, const SweepOptions& options);

/// The pair within --from and --to. Only a single argument may have those.
FunctionPair within_bounds(FunctionPair pair, const Bounds& bounds);

}  // namespace everyn
