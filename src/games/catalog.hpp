// The list of games, and the step from a game to a claim that the driver can sweep.
#pragma once

#include "games/engine/game.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::games {

const std::vector<GameEntry>& catalog();

/// Null if no game has that name.
const GameEntry* find_game(std::string_view name);

/// A game made ready to sweep, against its closed form or, if there is one, the user's formula.
class GameClaim final : public AuditedClaim {
 public:
  /// `parameters` is the reader that made the game. Throws BadInput.
  GameClaim(std::unique_ptr<Game> game, const ParameterReader& parameters,
            std::shared_ptr<const UserFormula> user_formula);

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return game_->checker(user_formula_.get());
  }
  [[nodiscard]] std::unique_ptr<Checker> auditor() const override {
    return game_->auditor(user_formula_.get());
  }
  [[nodiscard]] const Game& game() const { return *game_; }

 private:
  std::unique_ptr<Game> game_;
  std::shared_ptr<const UserFormula> user_formula_;
};

}  // namespace everyn::games
