// The Counter game and its closed form, written once over a generic word. On u64 this code plays;
// on symbolic words the same code is proved.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/bits.hpp"

namespace everyn::counter {

inline constexpr Range kDomain{1, kMaxU64};

/// A power of two is halved; any other counter loses the largest power of two below it.
struct Move {
  template <class Word>
  constexpr Word operator()(const Word& counter) const {
    const Word top = top_bit(counter);
    return choose(counter == top, shift_right(counter, Word(1)), counter - top);
  }
};

/// The number of moves until the counter is 1.
template <class Word, class Rule = Move>
constexpr Word simulate(Word counter, Rule move = {}) {
  Word moves(0);
  for (auto playing = counter != Word(1); ever(playing); playing = counter != Word(1)) {
    counter = choose(playing, move(counter), counter);
    moves = moves + choose(playing, Word(1), Word(0));
  }
  return moves;
}

template <class Word>
constexpr Word closed_form(const Word& n) {
  return popcount(n - Word(1));
}

/// What a claim compares.
enum class Question : std::uint8_t { moves, winner };

/// Louise moves first and the last to move wins, so the winner is 1 for Louise and 0 for Richard.
template <class Word>
constexpr Word answer(Question question, const Word& moves) {
  return question == Question::winner ? moves & Word(1) : moves;
}

/// A formula for the winner may give any value but zero for Louise.
template <class Word>
constexpr Word formula_answer(Question question, const Word& value) {
  return question == Question::winner ? choose(value != Word(0), Word(1), Word(0)) : value;
}

constexpr std::string_view player_name(u64 winner) { return winner != 0 ? "Louise" : "Richard"; }

}  // namespace everyn::counter
