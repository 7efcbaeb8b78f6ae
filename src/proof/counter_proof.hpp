#pragma once

#include <functional>

#include "model/claim.hpp"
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
  std::function<Mismatch(u64 n)> confirm;
};

Result prove_counter_code(counter::Question question, const Request& request,
                          const CounterCode& code);
Result prove_counter(const Claim& claim, const Request& request);

}  // namespace everyn::proof
