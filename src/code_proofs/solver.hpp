// Asks the SMT solvers that are installed. cvc5 reasons about words as integers, which settles
// division by a magic number, and Z3 is strong on the rest, so both run and the first answer
// counts.
#pragma once

#include "code_proofs/protocol.hpp"
#include "process/child.hpp"

namespace everyn::code_proofs {

struct SolverAnswer {
  std::string solver;                       ///< Its name and version.
  std::optional<std::vector<u64>> failing;  ///< The arguments' bits; nothing if none fail.
};

bool has_solver();

/// Nothing if no solver decides in time. With `is_proof`, the other solver gets a moment to
/// contradict an answer that nothing fails. Throws Abandoned.
std::optional<SolverAnswer> ask_solvers(const std::string& script, std::size_t arguments,
                                        const process::ScratchFolder& scratch, Seconds limit,
                                        bool is_proof);

}  // namespace everyn::code_proofs
