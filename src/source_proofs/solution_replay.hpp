// A proof speaks of clang's reading of the source. The user's compiler may read it otherwise, for
// instance in the order in which it evaluates arguments, so its build is run to look for that.
#pragma once

#include "solutions/solution.hpp"
#include "source_proofs/protocol.hpp"

namespace everyn::source_proofs {

struct Replay {
  Count agreed = 0;
  std::string difference{};  ///< What the build did instead, at the first input where it differs.
  std::string remark{};
};

/// Edges and random N of the range, for a solution that was proved right. Throws Abandoned.
Replay replay_solution(const solutions::Solution& solution, Range range);

/// Those of the failures that the build shows too. Throws Abandoned.
std::vector<FailingInput> confirmed_by(const solutions::Solution& solution,
                                       std::vector<FailingInput> failures);

}  // namespace everyn::source_proofs
