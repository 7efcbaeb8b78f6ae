// The two ways to answer a question. Both throw NotModelled and TooHard.
#pragma once

#include "code_proofs/protocol.hpp"

namespace everyn::machine {

/// Counts and lists the inputs that fail.
code_proofs::Answer answer_by_diagrams(const code_proofs::Question& question);

/// Leaves the question to a solver.
code_proofs::Answer answer_as_smt(const code_proofs::Question& question);

}  // namespace everyn::machine
