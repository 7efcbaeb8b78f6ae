#include "games/catalog.hpp"

namespace everyn::games {

namespace {

ClaimInfo full_info(const Game& game, const ParameterReader& parameters,
                    const UserFormula* user_formula) {
  ClaimInfo info = game.info();
  info.name = parameters.game();
  info.parameters = parameters.resolved();
  if (info.scope_rule == ScopeRule::whole_domain) info.default_count = kWholeDomain;
  info.default_count = game.default_count().value_or(info.default_count);
  if (user_formula != nullptr) info.candidate = user_formula->candidate();
  return info;
}

std::vector<GameEntry> listed_games() {
  std::vector<GameEntry> entries;
  std::string_view family;
#define FAMILY(title) family = title;
#define GAME(name) entries.emplace_back(name()).family = family;
#include "games/games.def"
#undef GAME
#undef FAMILY
  return entries;
}

}  // namespace

const std::vector<GameEntry>& catalog() {
  static const std::vector<GameEntry> entries = listed_games();
  return entries;
}

const GameEntry* find_game(std::string_view name) {
  const auto found = std::ranges::find(catalog(), name, &GameEntry::name);
  return found != catalog().end() ? &*found : nullptr;
}

GameClaim::GameClaim(std::unique_ptr<Game> game, const ParameterReader& parameters,
                     std::shared_ptr<const UserFormula> user_formula)
    : AuditedClaim(full_info(*game, parameters, user_formula.get())),
      game_(std::move(game)),
      user_formula_(std::move(user_formula)) {
  parameters.finish();
  game_->prepare(user_formula_.get());
}

}  // namespace everyn::games
