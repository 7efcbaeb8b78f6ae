// From what everyn-prover has answered to what a report says. Both commands that prove code use it.
#pragma once

#include "code_proofs/decision.hpp"
#include "report/summary.hpp"

namespace everyn::code_proofs {

/// The summary of an attempt that has found nothing yet. `range` is nothing if the claim has too
/// many inputs to number.
Summary open_summary(const ClaimInfo& claim, std::optional<Range> range);

/// Enters what is known. That is the failures of the trial, as a sample, if the proof decided
/// nothing.
void enter_decision(Summary& summary, const Decision& decision, const Question& question,
                    const std::vector<Code>& code);

}  // namespace everyn::code_proofs
