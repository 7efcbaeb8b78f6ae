// Runs two functions, as the user's compiler builds them, on inputs of our choice. It replays a
// proof, confirms its wrong answers, and samples a domain that is too large for anything else.
#pragma once

#include <span>

#include "code/function_pair.hpp"
#include "code/protocol.hpp"
#include "code/sample_inputs.hpp"

namespace everyn::code {

struct Trial {
  Count tried = 0;
  std::vector<FailingInput> failures{};  ///< In the order in which they were met.
};

class PairRunner {
 public:
  /// Compiles the pair, which outlives the runner. Throws BadInput.
  explicit PairRunner(const FunctionPair& pair);

  /// Runs the inputs in order, for about `time` at most. It also stops after a few crashes or
  /// hangs. It adds to `trial` as it goes, so nothing is lost if it throws Abandoned.
  void run(std::span<const Input> inputs, Seconds time, Trial& trial) const;

 private:
  /// One process. Returns whether it ended in a crash or a hang.
  bool run_batch(std::span<const Input> inputs, Seconds time, Trial& trial) const;

  const FunctionPair& pair_;
  Path executable_;
};

}  // namespace everyn::code
