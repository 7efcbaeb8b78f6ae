// Settles a question by the best means at hand, and holds the result against the real build.
//
// A sample comes first, so that wrong code fails at once. Diagrams are next, because they count and
// list the failures. Where they grow too large, a solver can still prove the claim or find one.
#pragma once

#include "code_proofs/prover.hpp"

namespace everyn::code_proofs {

/// What really running the code has shown.
struct Trial {
  Count tried = 0;
  std::vector<FailingInput> failed{};
  Count unlisted = 0;  ///< Failures beyond those.
};

/// Its functions throw Abandoned.
class RealBuild {
 public:
  virtual ~RealBuild() = default;

  /// Edges and random inputs, for a moment. What it takes for a hang may only be slow.
  virtual Trial sample() = 0;

  virtual Trial run(std::span<const Input> inputs) = 0;
};

struct Decision {
  Answer answer{};
  std::string solver{};  ///< Empty if diagrams gave the answer.
  std::vector<std::string> notes{};

  /// Its failures are those that the answer does not know of. There are none if that is decided.
  Trial trial{};
};

struct Effort {
  Seconds time = Seconds::max();
  bool is_asked_for = true;        ///< Else a failure of the sample is enough, if counting is hard.
  std::optional<Path> smt_file{};  ///< Where to write the question first.
};

Decision decide(const Prover& prover, const Question& question, RealBuild& build,
                const Effort& effort);

}  // namespace everyn::code_proofs
