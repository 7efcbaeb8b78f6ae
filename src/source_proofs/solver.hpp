// Asks the SMT solvers that are installed. cvc5 reasons about words as integers, which settles
// division by a magic number, and Z3 is strong on the rest, so both run and the first answer
// counts.
#pragma once

#include "process/child.hpp"
#include "source_proofs/protocol.hpp"

namespace everyn::source_proofs {

struct SolverAnswer {
  std::string solver;                       ///< Its name and version.
  std::optional<std::vector<u64>> failing;  ///< The arguments' bits; nothing if none fail.
};

bool has_solver();

/// Nothing if no solver decides in time. Throws Abandoned.
std::optional<SolverAnswer> ask_solvers(const std::string& script, std::size_t arguments,
                                        const process::ScratchFolder& scratch, Seconds limit);

}  // namespace everyn::source_proofs
