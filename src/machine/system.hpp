// The kernel, as far as a solution needs it: its input, its output and its exit. Any other system
// call is not modelled.
#pragma once

#include "machine/games_input.hpp"

namespace everyn::machine {

class System {
 public:
  /// `games` is null for a function, whose output goes nowhere. Both outlive it.
  System(Machine& machine, const Games* games);

  /// Starts the machine.
  void run(const Word& inputs);

  /// The inputs for which a program has ended well, with a name for each game.
  [[nodiscard]] const Word& answered() const { return answered_; }

  /// Bit k is 1 if Louise was named for game k.
  [[nodiscard]] const Word& winners() const { return winners_; }

  [[nodiscard]] bool reads_n_as_signed() const { return input_ && input_->reads_n_as_signed(); }

 private:
  Datum call(State& state);
  Datum read(State& state);
  Datum write(State& state, const Datum& bytes, const Word& count);
  Datum write_pieces(State& state);
  Datum open(State& state);
  void exit(State& state);
  Datum refuse(State& state, std::string_view what);
  [[nodiscard]] bool is_called_by_library() const;
  [[nodiscard]] bool is_within(std::string_view function) const;

  Machine& machine_;
  Process& process_;
  const Games* games_;
  std::optional<GamesInput> input_;
  Word answered_;
  Word winners_{0};
};

/// What a proof sets $OUTPUT_PATH to. No such file is made.
inline constexpr std::string_view kOutputPath = "/everyn/answers";

}  // namespace everyn::machine
