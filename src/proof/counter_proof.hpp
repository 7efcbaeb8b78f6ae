// The Counter game's proof: the simulator, the closed form and the bit-sliced kernel all run on
// symbolic bits, and so on every N at once.
#pragma once

#include <functional>

#include "counter/rules.hpp"
#include "proof/word.hpp"

namespace everyn::proof {

struct KernelWords {
  Word simulated;
  Word closed_form;
};

/// counter/sliced-inl.hpp, run on symbolic bits.
KernelWords run_sliced_kernel(counter::Question question, const Word& n);

/// The code under proof. Tests put mutants here to see them refuted.
struct CounterCode {
  std::function<Word(const Word&)> move = counter::Move();
  std::function<KernelWords(counter::Question, const Word&)> kernel = run_sliced_kernel;

  /// Plays an N at which the simulator and the closed form are found to differ.
  Describe confirm;
};

Result prove_counter_code(counter::Question question, const Request& request,
                          const CounterCode& code);

}  // namespace everyn::proof
