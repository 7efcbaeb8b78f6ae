// Take 2, 4k or 4k+2; once in the game a player may pass, at any heap above 0. Generic over the
// word, so that a proof of a formula runs the check that a sweep runs.
#pragma once

#include "games/engine/subtraction_game.hpp"

namespace everyn::games {

/// G after the pass has been used, given the heap modulo 8k.
template <class Word>
Word plain_value(u64 k, const Word& residue) {
  return shift_right(residue & Word(3), Word(1)) + choose(residue < Word(4 * k), Word(0), Word(2));
}

template <class Word>
struct PassCheck {
  Word expected;
  Word actual;
  Word plain_expected;
  Word plain_actual;
};

/// Checks both games one move deep: the one with the pass, and the plain one that it leads to.
template <class Word, class ValueOf, class PlainValueOf>
PassCheck<Word> check_pass_game(u64 k, const Word& heap, ValueOf value_of,
                                PlainValueOf plain_value_of) {
  const std::array<u64, 3> amounts{2, 4 * k, 4 * k + 2};
  const Word plain = plain_value_of(heap);
  const Word expected = small_mex<Word>([&](auto visit) {
    subtraction_options(amounts, heap, value_of, visit);
    visit(heap != Word(0), plain);
  });
  return {expected, value_of(heap), subtraction_mex(amounts, heap, plain_value_of), plain};
}

}  // namespace everyn::games
