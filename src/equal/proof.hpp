// Proves that two functions agree, and holds the result against the user's own builds.
#pragma once

#include "code_proofs/decision.hpp"
#include "equal/named_pair.hpp"
#include "equal/sample.hpp"

namespace everyn::equal {

/// Fills an open summary. If it does not decide, its last note says why.
/// Throws Abandoned.
void prove_pair(const NamedPair& pair, std::optional<Range> range,
                const code_proofs::Effort& effort, const TrialLimits& limits, Summary& summary);

}  // namespace everyn::equal
