// Settles a question by the best means at hand. Diagrams come first, because they count and list
// the failures. Where they grow too large, a solver can still prove the claim or find one failure.
#pragma once

#include "source_proofs/prover.hpp"

namespace everyn::source_proofs {

struct Decision {
  Answer answer{};
  std::string solver{};  ///< Empty if diagrams gave the answer.
  std::vector<std::string> notes{};

  [[nodiscard]] bool holds() const { return answer.decided && answer.causes.empty(); }
};

/// It takes at most `limit`. With `smt_file`, it first writes the question there.
Decision decide(const Prover& prover, const Question& question, Seconds limit,
                const std::optional<Path>& smt_file = {});

}  // namespace everyn::source_proofs
