// Proves that two functions agree, and holds the result against the user's own builds.
#pragma once

#include "code_proofs/decision.hpp"
#include "functions/trial.hpp"
#include "report/summary.hpp"

namespace everyn::equal {

/// Fills an open summary. If it does not decide, its last note says why. `code` is that of the
/// condition, if there is one, and of the two functions. Throws Abandoned.
void prove_pair(const FunctionPair& pair, const std::vector<code_proofs::Code>& code,
                const process::ScratchFolder& scratch, const code_proofs::Effort& effort,
                const TrialLimits& limits, Summary& summary);

}  // namespace everyn::equal
