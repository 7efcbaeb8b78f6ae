// The two ways to treat a question. Both throw NotModelled.
#pragma once

#include "code/protocol.hpp"
#include "prover/ir.hpp"

namespace everyn::prover {

/// Counts and lists the failing inputs. Throws proof::TooHard.
code::Answer answer_by_diagrams(const Ir& ir, const code::Question& question);

/// A script that is satisfiable exactly if some input fails.
std::string question_as_smt(const Ir& ir, const code::Question& question);

}  // namespace everyn::prover
