// What `everyn prove --code` does: it proves a solution of the Counter game, and then holds the
// result against the user's own build.
#pragma once

#include "os/deadline.hpp"
#include "os/files.hpp"
#include "report/summary.hpp"

namespace everyn::code_proofs {

struct ProofOptions {
  std::size_t max_listed = kDefaultListed;
  std::optional<Path> smt_file{};
};

/// Throws BadInput for a file that does not compile, or if a tool is missing.
Summary prove_solution(const ClaimInfo& claim, Range range, const ProofOptions& options,
                       const Deadline& deadline);

}  // namespace everyn::code_proofs
