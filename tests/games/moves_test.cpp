// The sweep and the solver share each game's moves, so they would agree on a wrong rule. These
// lists are worked out from the rules as the manual states them.
#include <set>

#include "games/solved.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::test {
namespace {

// A check one move deep asks the formula about the position itself and each that a move reaches.
class ListeningFormula final : public UserFormula {
 public:
  [[nodiscard]] Candidate candidate() const override { return {}; }
  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override { return nullptr; }
  [[nodiscard]] u64 value(std::span<const u64> variables) const override {
    asked.insert(variables[0]);
    return 0;
  }

  mutable std::set<u64> asked;
};

struct WorkedMoves {
  const char* game;
  Parameters parameters;
  const char* from;  ///< The heaps, with commas between.
  const char* to;    ///< The positions one move on, with spaces between.
};

std::vector<WorkedMoves> worked_moves() {
  const Parameters::value_type small{"size", "10"};
  const Parameters::value_type tiny{"size", "3"};
  return {
      {"subtraction", {}, "9", "7 4 2"},
      {"subtraction-pass", {{"k", "4"}}, "20", "18 4 2"},
      {"power-game", {}, "6", "5 4 2 7"},
      {"power-game", {}, "4", "3 2 0 5 6"},
      {"peg-solitaire", {{"length", "6"}}, "0b001100", "0b000010 0b010000"},
      {"peg-solitaire", {{"length", "5"}}, "0b11011", "0b00111 0b11100"},
      {"peg-solitaire", {{"length", "3"}}, "0b101", ""},
      {"nim", {tiny}, "2,0,1", "1,0,1 0,0,1 2,0,0"},
      {"modular-nim", {small}, "2,2", "1,2 0,2 2,1 2,0 1,0 0,1"},
      {"modular-nim",
       {{"m", "2"}, {"heaps", "3"}, tiny},
       "1,1,1",
       "0,1,1 1,0,1 1,1,0 0,0,1 0,1,0 1,0,0"},
      {"greedy-nim", {tiny}, "2,1,2", "1,1,2 0,1,2 2,1,1 2,1,0"},
      {"greedy-nim", {{"k", "2"}, small}, "1,5,4", "1,4,4 1,3,4"},
      {"slow-nim", {small}, "1,2,3", "0,1,3 0,2,2 1,1,2"},
      {"slow-nim", {small}, "0,2,3", "0,1,2"},
      {"wythoff", {small}, "2,3", "1,3 0,3 2,2 2,1 2,0 1,2 0,1"},
      {"wythoff", {{"d", "2"}, small}, "1,3", "0,3 1,2 1,1 1,0 0,2 0,1"},
      {"modular-wythoff", {{"m", "2"}, small}, "1,4", "0,4 1,3 1,2 1,1 1,0 0,3 0,1"},
      {"f-wythoff", {small}, "3,4", "2,4 1,4 0,4 3,3 3,2 3,1 3,0 2,3"},
      {"f-wythoff", {small}, "2,2", "1,2 0,2 2,1 2,0 1,1"},
      {"splythoff", {small}, "1,3", "0,3 1,2 1,1 1,0 0,2 2,0"},
      {"splythoff", {small}, "0,2", "0,1 0,0"},
      {"josephus-nim", {small}, "7,1", "6,1 5,1 7,0"},
      {"josephus-nim", {small}, "1,3", "1,1 1,0"},
      {"p-nim", {small}, "2,2", "1,2 0,2 2,1 2,0 1,1 0,0"},
      {"p-nim", {{"p", "2"}, small}, "2,2", "1,2 0,2 2,1 2,0 1,0 0,1"},
      {"p-nim", {small}, "3,3", "2,3 1,3 0,3 3,2 3,1 3,0 2,2 1,1 2,0 0,2 1,0 0,1 0,0"},
      {"p-nim", {{"welter", "1"}, small}, "1,2", "0,2 1,0 0,1"},
      {"necklace-nim",
       {{"heaps", "4"}, {"k", "2"}, tiny},
       "1,1,0,1",
       "0,1,0,1 1,0,0,1 1,1,0,0 0,0,0,1 0,1,0,0"},
      {"necklace-nim",
       {{"path", "1"}, tiny},
       "1,0,2,0,1",
       "0,0,2,0,1 1,0,1,0,1 1,0,0,0,1 1,0,2,0,0 0,0,1,0,1 0,0,0,0,1 1,0,1,0,0 1,0,0,0,0"},
      {"necklace-nim", {tiny}, "1,0,0,1,1", "0,0,0,1,1 1,0,0,0,1 1,0,0,1,0 1,0,0,0,0 0,0,0,1,0"},
      {"hypergraph-nim", {tiny}, "1,1,1", "0,1,1 1,0,1 1,1,0 0,0,1 0,1,0 1,0,0"},
      {"hypergraph-nim", {{"k", "2"}, tiny}, "2,1,1", "1,0,1 0,0,1 1,1,0 0,1,0 2,0,0"},
      {"cookie-monster", {tiny}, "2,1,2", "1,1,2 0,1,2 2,0,2 2,1,1 2,1,0 1,0,1"},
      {"cookie-monster", {{"odd", "0"}, tiny}, "2,0,2", "1,0,2 0,0,2 2,0,1 2,0,0 1,0,1 0,0,0"},
      {"black-white-nim", {small}, "6,2", "3,2 0,2 6,1 6,0"},
      {"black-white-nim", {small}, "4,2", ""},
      // For the root of 7, B is 2, 5, 7, 10 and so on, and d is 2.
      {"beatty-wythoff", {small}, "1,3", "0,3 1,2 1,1 1,0 0,2 0,1"},
      {"beatty-wythoff", {small}, "2,3", "1,3 0,3 2,2 2,1 2,0"},
      {"beatty-wythoff", {small}, "1,5", "0,5 1,4 1,3 1,2 1,1 1,0"}};
}

u64 number_of_heaps(games::Box box, std::string_view text) {
  games::Heaps position{};
  std::size_t i = 0;
  for (const std::string_view heap : split(text, ','))
    position.at(i++) = parse_number(heap, "a heap");
  return box.number(position);
}

TEST(Moves, AreThoseThatTheRulesGive) {
  std::set<std::string> covered;
  for (const WorkedMoves& worked : worked_moves()) {
    covered.insert(worked.game);
    games::ParameterReader parameters(worked.game, worked.parameters);
    const auto game = cli::require_game(worked.game).make(parameters);
    parameters.finish();
    const u64 n = number_of_heaps(game->box(), worked.from);
    std::set<u64> expected{n};
    for (const std::string_view next : split(worked.to, ' ')) {
      if (!next.empty()) expected.insert(number_of_heaps(game->box(), next));
    }
    const ListeningFormula formula;
    Findings findings(0);
    game->checker(&formula)->check(Range{n, n}, findings, StopToken());
    EXPECT_EQ(formula.asked, expected) << worked.game << " from " << worked.from;
  }
  for (const games::GameEntry& entry : games::catalog()) {
    const std::string name(entry.name);
    if (cli::make_claim({name})->info().scope_rule == ScopeRule::any_range) continue;
    EXPECT_TRUE(covered.contains(name)) << name << " needs a position in worked_moves()";
  }
}

// The formula is never asked about a pass, and reverse-mex takes none, so values stand in here.
TEST(Moves, APassLeadsToThePlainGame) {
  // Below 12 the plain game is 0, 0, 1, 1, repeated. Each value is the mex of that and G(x-2).
  const std::vector<std::uint32_t> with_pass{0, 1, 2, 0, 1, 1, 0, 0};
  EXPECT_EQ(solved("subtraction-pass", {}, 8).values, with_pass);
  EXPECT_EQ(solved("reverse-mex", {{"pass", "1"}}, 8).values, with_pass);
  EXPECT_THAT(solved("reverse-mex", {{"moves", "1,3,4"}}, 8).values,
              ElementsAre(0, 1, 0, 1, 2, 3, 2, 0));
}

}  // namespace
}  // namespace everyn::test
