// The standard input of a program: a count of games, and then each N on a line of its own.
//
// The decimal digits of a 64-bit N are far too large as diagrams. So the text has free digits and a
// free length, and the real code of the libraries reads, copies and trims it. Only the routines
// that turn digits into a number are replaced: given a game's own digits, they give its N. Code
// that makes anything else of the digits gets no decision.
#pragma once

#include "machine/machine.hpp"

namespace everyn::machine {

struct GameText {
  static constexpr unsigned kMostDigits = 20;

  Word n;
  Word length;               ///< Of 64 bits.
  std::vector<Word> digits;  ///< As characters.
};

struct Games {
  Word count;  ///< Of 64 bits, from 1 to 10.
  std::vector<GameText> texts;
};

class GamesInput {
 public:
  static constexpr unsigned kLeastBuffer = 128;

  /// Both outlive it.
  GamesInput(Machine& machine, const Games& games);

  /// Puts a line, counted from 0, into a buffer, and gives its length. Each
  /// ends with the first digit of the next, so that code which drops what was read ahead loses it.
  Word read_line(State& state, const Word& line, const Datum& buffer);

  [[nodiscard]] bool reads_n_as_signed() const { return reads_n_as_signed_; }

 private:
  [[nodiscard]] const GameText* game_that_starts(const State& state, const Datum& character) const;
  Datum skip_digits(State& state, const GameText& game,
                    const std::function<Datum(State&, unsigned)>& next);
  std::optional<Datum> convert(State& state, bool is_signed);
  std::optional<Datum> extract_from_stream(State& state, unsigned bits, bool is_signed);

  Machine& machine_;
  Process& process_;
  const Games& games_;
  bool reads_n_as_signed_ = false;
};

}  // namespace everyn::machine
