// The Counter game's proof: the simulator, the closed form and the bit-sliced kernel all run on
// symbolic bits, and so on every N at once.
#pragma once

#include <functional>

#include "counter/rules.hpp"
#include "proofs/values_of_n.hpp"

namespace everyn::proofs {

struct KernelWords {
  Word simulated;
  Word closed_form;
};

using SymbolicKernel = std::function<KernelWords(counter::Question, const Word&)>;

/// counter/sliced-inl.hpp on symbolic bits, once with each network that a kernel may use.
std::vector<SymbolicKernel> sliced_kernels();

/// The code under proof. Tests put mutants here to see them refuted.
struct CounterCode {
  std::function<Word(const Word&)> move = counter::Move();
  std::vector<SymbolicKernel> kernels = sliced_kernels();

  /// Plays an N at which the simulator and the closed form are found to differ.
  Describe confirm;
};

Result prove_counter_code(counter::Question question, const Request& request,
                          const CounterCode& code);

}  // namespace everyn::proofs
