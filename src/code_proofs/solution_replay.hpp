// Really runs a solution of the Counter game, for a proof of it.
#pragma once

#include "code_proofs/decision.hpp"
#include "solutions/timed_runner.hpp"

namespace everyn::code_proofs {

class RealSolution final : public RealBuild {
 public:
  /// The solution outlives it.
  RealSolution(const solutions::Solution& solution, Range range)
      : is_program_(solution.is_program), range_(range), runner_(solution, profile_) {}

  /// From now on, the sample also tells of a program that fails only with several games. Returns
  /// whether it has seen that.
  bool allow_batches();

  /// Only the first call runs anything.
  Trial sample() override;

  /// Each input in a new process.
  Trial run(std::span<const Input> inputs) override;

 private:
  Trial take_sample();

  bool is_program_;
  bool allows_batches_ = false;
  Range range_;
  solutions::Profile profile_;
  solutions::TimedRunner runner_;
  std::optional<Trial> sample_;
};

}  // namespace everyn::code_proofs
