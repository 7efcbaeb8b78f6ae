// Proves that two functions agree, and holds the result against the user's own builds.
#pragma once

#include "equal/named_pair.hpp"
#include "equal/sample.hpp"
#include "source_proofs/solution_proof.hpp"

namespace everyn::equal {

/// Fills an open summary, in at most `limits.time`. If it does not decide, its last note says why.
/// Throws Abandoned.
void prove_pair(const NamedPair& pair, std::optional<Range> range,
                const std::optional<Path>& smt_file, const TrialLimits& limits, Summary& summary);

}  // namespace everyn::equal
