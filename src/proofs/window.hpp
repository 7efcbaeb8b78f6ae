// A proof for a game whose check repeats. It runs the sweep's own check on the preperiod and one
// period, and counts how often each failure recurs in the range.
#pragma once

#include "claim/checker.hpp"
#include "games/engine/table.hpp"
#include "proofs/proof.hpp"

namespace everyn::proofs {

/// The game says that its check has this cycle. That is tested too: every heap of the period must
/// give the same result one period on, and at its last return below 2^64. Throws AuditFailure if
/// one does not.
Result prove_by_window(Checker& checker, games::Cycle cycle, const Request& request,
                       const Describe& confirm);

}  // namespace everyn::proofs
