#include "games/catalog.hpp"

namespace everyn::games {

namespace {

ClaimInfo full_info(const Game& game, const ParameterReader& parameters, const Guess* guess) {
  ClaimInfo info = game.info();
  info.name = parameters.game();
  info.parameters = parameters.resolved();
  if (guess != nullptr) info.candidate = guess->candidate();
  return info;
}

}  // namespace

const std::vector<GameEntry>& catalog() {
#define GAME(name) name(),
  static const std::vector<GameEntry> entries{
#include "games/games.def"
  };
#undef GAME
  return entries;
}

const GameEntry* find_game(std::string_view name) {
  const auto found = std::ranges::find(catalog(), name, &GameEntry::name);
  return found != catalog().end() ? &*found : nullptr;
}

GameClaim::GameClaim(std::unique_ptr<Game> game, const ParameterReader& parameters,
                     std::shared_ptr<const Guess> guess)
    : Claim(full_info(*game, parameters, guess.get())),
      game_(std::move(game)),
      guess_(std::move(guess)) {
  parameters.finish();
  game_->prepare(guess_.get());
}

}  // namespace everyn::games
