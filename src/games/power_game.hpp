// Subtract a power of two <= N, or XOR with one < N; whoever reaches 0 wins. XOR can raise the
// counter, so play may never end. The value is the length of best play plus one, or 0 for a draw:
// odd where the player to move loses. Generic over the word, so it is swept and proved as it is.
#pragma once

#include <initializer_list>
#include <utility>

#include "base/bits.hpp"

namespace everyn::games {

/// What the rules give from the values one move on: win soonest, else draw, else lose latest.
template <class Word, class ValueOf>
Word power_game_by_the_rules(const Word& n, ValueOf value_of) {
  const Word zero(0);
  const Word one(1);
  Word soonest = zero;
  Word latest = zero;
  Word can_draw = zero;
  const auto offer = [&](const auto& legal, const Word& next) {
    if (!ever(legal)) return;
    const Word value = value_of(next);
    const auto wins = legal && (value & one) == one;
    soonest = choose(wins && (soonest == zero || value < soonest), value, soonest);
    latest = choose(legal && latest < value, value, latest);
    can_draw = choose(legal && value == zero, one, can_draw);
  };
  for (u64 power = 1; power != 0; power *= 2) {
    offer(Word(power - 1) < n, n - Word(power));
    offer(Word(power) < n, n ^ Word(power));
  }
  return choose(soonest != zero, soonest + one, choose(can_draw != zero, zero, latest + one));
}

template <class Word>
Word power_game_closed_form(const Word& n) {
  Word value(0);
  // The first line that fits decides, so they are applied from the last.
  for (const auto& [start, length] : {std::pair<u64, u64>{6, 4}, {3, 2}, {0, 0}}) {
    const Word over = n - Word(start);
    value =
        choose(Word(start) < n && (over & (over - Word(1))) == Word(0), Word(length + 2), value);
    value = choose(n == Word(start), Word(length + 1), value);
  }
  return value;
}

}  // namespace everyn::games
