#include "proofs/induction.hpp"

#include <fmt/format.h>

#include "symbolic/smt.hpp"

namespace everyn::proofs {

std::string counter_induction(counter::Question question,
                              const std::optional<formula::Expression>& formula, u64 last) {
  using symbolic::Word;
  const auto claimed = [&](const Word& n) {
    return formula ? counter::formula_answer(question, formula::evaluate(*formula, n))
                   : counter::answer(question, counter::closed_form(n));
  };
  const Word bits = Word::variable(0, static_cast<unsigned>(std::bit_width(last)));
  const Word n = resized(bits, 64);
  const Word next = counter::Move()(n);
  const Word playing = (Word(1) < n) & ~(Word(last) < n);
  const Word base = claimed(Word(1)) == Word(0);
  const Word step = claimed(n) == counter::answer(question, claimed(next) + Word(1));
  const Word falls = any(next) & (next < n);
  return fmt::format(
      "; The Counter game for 1 <= n <= {}, by induction. Written by everyn. a0 is n.\n"
      "; It asserts that the base, the step or the fall of the counter fails somewhere:\n"
      "; `unsat` confirms the claim, and `sat` refutes it.\n{}{}(check-sat)\n",
      last, symbolic::smt_declarations({&bits, 1}),
      smt_assertion(~base | (playing & ~(step & falls))));
}

}  // namespace everyn::proofs
