// From what everyn-prover has answered to what a report says. Both commands that prove code use it.
#pragma once

#include "report/summary.hpp"
#include "source_proofs/decision.hpp"

namespace everyn::source_proofs {

/// The summary of an attempt that has found nothing yet. `range` is nothing if the claim has too
/// many inputs to number.
Summary open_summary(const ClaimInfo& claim, std::optional<Range> range);

/// The mismatch, with the keys of its arguments in the form that the claim's reports take.
Mismatch placed_at(const std::vector<u64>& input, Mismatch mismatch, const ClaimInfo& claim);

/// Enters a decided answer to a question about that subject.
void enter_decision(Summary& summary, const Decision& decision, Subject subject);

/// The wrong answers that an answer names, each once.
std::vector<FailingInput> wrong_answers_in(const Answer& answer);

inline constexpr std::string_view kCompilersDiffer =
    "Your own build does not give some of the wrong answers that the proof finds, so only those "
    "that it gives are counted. Look for code that depends on the compiler.";

/// What is left of an answer if the user's own build does not give all of its wrong answers.
Answer with_only(std::vector<FailingInput> confirmed, const Answer& answer);

}  // namespace everyn::source_proofs
