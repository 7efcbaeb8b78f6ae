// The two ways to treat a question. Both throw NotModelled.
#pragma once

#include <span>

#include "interpreter/ir.hpp"
#include "source_proofs/protocol.hpp"

namespace everyn::interpreter {

/// Counts and lists the failing inputs. Throws proofs::TooHard.
source_proofs::Answer answer_by_diagrams(std::span<const Ir> ir,
                                         const source_proofs::Question& question);

/// A script that is satisfiable exactly if some input fails.
std::string question_as_smt(std::span<const Ir> ir, const source_proofs::Question& question);

}  // namespace everyn::interpreter
