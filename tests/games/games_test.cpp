#include <set>
#include "games/collatz_steps.hpp"
#include "games/engine/heap_game.hpp"
#include "games/engine/sequence.hpp"
#include "games/engine/valuation.hpp"
#include "games/wythoff_pairs.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

games::Table solved(const std::string& name, const Parameters& typed, u64 open_size = 0) {
  games::ParameterReader parameters(name, typed);
  const auto game = cli::require_game(name).make(parameters);
  return game->solve({.size = game->box().size != 0 ? game->box().size : open_size, .threads = 2});
}

std::vector<ClaimRequest> small_games() {
  std::vector<ClaimRequest> all{{"power-game"},
                                {"collatz"},
                                {"f-wythoff", {{"size", "60"}}},
                                {"splythoff", {{"size", "50"}}},
                                {"josephus-nim", {{"size", "300"}}}};
  for (u64 i = 1; i <= 6; ++i) {
    const auto text = [i](u64 add = 0) { return std::to_string(i + add); };
    all.push_back({"subtraction", {{"moves", fmt::format("{},{},13", i, 2 * i + 1)}}});
    all.push_back({"subtraction-pass", {{"k", text(2)}}});
    all.push_back({"reverse-mex", {{"moves", fmt::format("2,{},{}", 4 * i + 8, 4 * i + 10)}}});
    all.push_back({"modular-nim", {{"m", std::to_string(2 * i)}, {"size", "40"}}});
    all.push_back(
        {"modular-nim", {{"m", std::to_string(2 * i - 1)}, {"heaps", "3"}, {"size", "14"}}});
    all.push_back({"wythoff", {{"d", text()}, {"size", "50"}}});
    all.push_back({"modular-wythoff", {{"m", text()}, {"size", "30"}}});
    all.push_back({"slow-nim", {{"k", text(1)}, {"size", i <= 2 ? "9" : "4"}}});
    all.push_back({"peg-solitaire", {{"length", std::to_string(3 * i - 2)}}});
    for (const char* misere : {"0", "1"}) {
      all.push_back({"nim", {{"heaps", text()}, {"misere", misere}, {"size", "4"}}});
      all.push_back(
          {"greedy-nim",
           {{"heaps", "4"}, {"k", std::to_string(i - 1)}, {"misere", misere}, {"size", "9"}}});
      all.push_back(
          {"greedy-nim", {{"heaps", text()}, {"k", "2"}, {"misere", misere}, {"size", "5"}}});
    }
  }
  return all;
}

TEST(Games, SolverAndClosedFormAgreeAtEveryPosition) {
  std::set<std::string> names;
  for (const ClaimRequest& request : small_games()) {
    names.insert(request.name);
    const auto claim = cli::make_built_in_claim(request);
    const auto checker = claim->checker();
    const games::Table table = solved(request.name, request.parameters, 1024);
    for (u64 n = table.first; n < table.values.size(); ++n) {
      Findings findings(0);
      checker->check(Range{n, n}, findings, StopToken());
      ASSERT_TRUE(findings.tally.mismatches == 0 &&
                  findings.tally.digest == Digest::of(n, 1, table.values[n]))
          << claim_title(claim->info()) << " at " << n;
    }
  }
  EXPECT_EQ(names.size(), games::catalog().size());
}

TEST(Games, AWrongFormulaIsCaughtAndTheTrueValueGiven) {
  for (const games::GameEntry& entry : games::catalog()) {
    if (entry.name == "reverse-mex") continue;
    const ClaimRequest request = with_formula(std::string(entry.name), "n == 0");
    const Coverage done = sweep(request, {cli::make_claim(request)->info().domain.first, 2000});
    ASSERT_GT(done.sum().mismatches, 0) << entry.name;
    const Mismatch first = listed(done).front();
    EXPECT_EQ(first.kind,
              entry.name == "collatz" ? MismatchKind::wrong : MismatchKind::inconsistent);
  }
  const Mismatch first =
      listed(sweep(with_formula("nim", "a == b", {{"size", "8"}}), {0, 511})).at(0);
  const std::vector<Annotation> annotations{{"position", {"0", "0", "1"}, true, "heaps (0, 0, 1)"},
                                            {"solved", {"0"}, false, "the true value is 0"}};
  EXPECT_EQ(first, (Mismatch{64, 0, 1, MismatchKind::inconsistent, "", annotations}));
}

// From (a, b) the one move is to (a - kFromA, b + kToB). The closed form fits whatever that is.
template <u64 kFromA, u64 kToB>
struct OneMove {
  games::Box box{2, 8};
  games::Outcome valuation;

  explicit OneMove(games::ParameterReader& /*parameters*/) {}

  static void moves(games::Heaps& position, auto visit) {
    if (position[0] >= kFromA)
      games::visit_pair(position, position[0] - kFromA, position[1] + kToB, visit);
  }
  static u64 closed_form(const games::Heaps& position) { return 1 - position[0] / kFromA % 2; }
};

template <class Rules>
Count mismatches_under() {
  games::ParameterReader parameters("one-move", {});
  const auto claim = std::make_shared<games::GameClaim>(
      games::make_game<games::HeapGame<Rules>>(parameters), parameters, nullptr);
  return sweep_inputs(claim, Inputs::range({0, 63}), {}).sum().mismatches;
}

TEST(Games, AMoveThatDoesNotDescendOrLeavesTheBoxIsNoVerdict) {
  EXPECT_EQ((mismatches_under<OneMove<2, 0>>()), 0);
  EXPECT_THROW((mismatches_under<OneMove<2, 1>>()), AuditFailure);
  EXPECT_THROW((mismatches_under<OneMove<2, 2>>()), AuditFailure);
}

TEST(Games, ARightFormulaPasses) {
  EXPECT_EQ(
      sweep(with_formula("nim", "!(a ^ b ^ c) * 5", {{"size", "8"}}), {0, 511}).sum().mismatches,
      0);
  EXPECT_EQ(
      sweep(with_formula("subtraction", "n % 4", {{"moves", "1,2,3"}}), {kMaxU64 - 99, kMaxU64})
          .sum()
          .mismatches,
      0);
}

TEST(Games, OnlyASetThatNoMoveLeavesIsExhaustive) {
  const auto scope = [](const char* name, Range range) {
    return scope_of(cli::make_claim({name})->info(), range);
  };
  EXPECT_EQ(scope("subtraction", {0, 999}), Scope::exhaustive);
  EXPECT_EQ(scope("subtraction", {1000, 1999}), Scope::consistency);
  EXPECT_EQ(scope("power-game", {0, 1023}), Scope::exhaustive);
  EXPECT_EQ(scope("power-game", {0, 1000}), Scope::consistency);
  EXPECT_EQ(scope("wythoff", {0, 1000}), Scope::consistency);
  EXPECT_EQ(scope("collatz", {50, 60}), Scope::exhaustive);
}

TEST(Games, AreExactAtTheTopOfTheirDomains) {
  for (const char* name :
       {"subtraction", "subtraction-pass", "reverse-mex", "power-game", "collatz"}) {
    EXPECT_EQ(sweep({name}, {kMaxU64 - 3000, kMaxU64}).sum().mismatches, 0) << name;
  }
  EXPECT_EQ(
      sweep({"peg-solitaire", {{"length", "64"}}}, {kMaxU64 - 3000, kMaxU64}).sum().mismatches, 0);
  EXPECT_EQ(
      sweep({"slow-nim", {{"size", "2^21"}}}, {kMaxU64 / 2 - 3000, kMaxU64 / 2}).sum().mismatches,
      0);
  // Fibonacci numbers come nearest to the golden ratio; a double cannot tell these apart.
  EXPECT_TRUE(games::is_wythoff_pair(1836311903, 2971215073));
  EXPECT_TRUE(games::is_wythoff_pair(1134903169, 1836311902));
  EXPECT_FALSE(games::is_wythoff_pair(1134903170, 1836311903));
}

TEST(Games, AMexCanPassAnyWindow) {
  constexpr u64 kMex = (1U << 23U) + 5;
  EXPECT_EQ(games::Grundy().of([](auto visit) {
    for_each_value({0, kMex + 9}, [&](u64 v) { visit(v == kMex ? kMaxU64 : v); });
  }),
            kMex);
}

TEST(Collatz, TheFastPathAgreesWithThePlainOneThroughOverflows) {
  EXPECT_TRUE(rc::check([] {
    const std::array<u64, 4> starts{any_n(), any_n(), kMaxU64 - any_in(0, 99),
                                    u64{1} << any_in(0, 63)};
    std::array<games::CollatzSteps, 4> steps{};
    games::collatz_many(starts, steps);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      RC_ASSERT(bool(steps[i] == games::collatz_plain(starts[i])));
      const u64 odd = any_in(0, 1300);
      RC_ASSERT(games::collatz_closed_form(starts[i], odd) ==
                games::collatz_closed_form_plain(starts[i], odd));
    }
  }));
  // Counted with Python's unbounded integers.
  EXPECT_EQ(games::collatz_plain(~u128{0}), (games::CollatzSteps{593, 1068}));
}

std::vector<u64> larger_heaps(const games::Table& table, std::size_t count) {
  std::vector<u64> heaps;
  for (u64 n = 1; n < table.values.size() && heaps.size() < count; ++n) {
    const games::Heaps position = table.box.position(n);
    if (table.values[n] == 1 && position[0] < position[1]) heaps.push_back(position[1]);
  }
  return heaps;
}

// The values of these tests are from The On-Line Encyclopedia of Integer Sequences.
TEST(Oeis, A267092AndA267093ModularNim) {
  const auto p_positions = [](u64 heaps, u64 count) {
    std::vector<u64> counts;
    for (u64 m = 1; m <= count; ++m) {
      const Parameters parameters{{"m", std::to_string(m)},
                                  {"heaps", std::to_string(heaps)},
                                  {"size", std::to_string(3 * m + 2)}};
      counts.push_back(static_cast<u64>(solved("modular-nim", parameters).totals[0].second));
    }
    return counts;
  };
  EXPECT_THAT(p_positions(2, 12), ElementsAre(1, 3, 3, 8, 5, 9, 7, 20, 9, 15, 11, 24));
  EXPECT_THAT(p_positions(3, 11),
              ElementsAre(1, 8, 7, 28, 19, 67, 37, 100, 67, 136, 85));  // it lists 142 for m = 10
}

TEST(Oeis, A001950A001952AndA140101LargerHeaps) {
  EXPECT_THAT(larger_heaps(solved("wythoff", {{"size", "30"}}), 8),
              ElementsAre(2, 5, 7, 10, 13, 15, 18, 20));
  EXPECT_THAT(larger_heaps(solved("wythoff", {{"d", "2"}, {"size", "30"}}), 8),
              ElementsAre(3, 6, 10, 13, 17, 20, 23, 27));
  const games::Table splythoff = solved("splythoff", {{"size", "30"}});
  const std::vector<u64> larger = larger_heaps(splythoff, 8);
  ASSERT_THAT(larger, ElementsAre(2, 5, 8, 11, 13, 16, 19, 22));
  constexpr std::array<u64, 8> kA140100{1, 3, 4, 6, 7, 9, 10, 12};
  for (std::size_t i = 0; i < 8; ++i) EXPECT_EQ(splythoff.values[kA140100[i] + 30 * larger[i]], 1);
}

TEST(Oeis, A025480JosephusNim) {
  std::vector<std::uint32_t> values = solved("josephus-nim", {{"size", "16"}}).values;
  values.resize(16);
  EXPECT_THAT(values, ElementsAre(0, 0, 1, 0, 2, 1, 3, 0, 4, 2, 5, 1, 6, 3, 7, 0));
}

TEST(Oeis, A006577CollatzSteps) {
  std::vector<u64> steps;
  for (u64 n = 1; n <= 16; ++n)
    steps.push_back(static_cast<u64>(sweep({"collatz"}, {n, n}).sum().totals[0]));
  EXPECT_THAT(steps, ElementsAre(0, 1, 7, 2, 5, 8, 16, 3, 19, 6, 14, 9, 9, 17, 17, 4));
}

TEST(Oeis, A389690LongestPeriods) {
  std::vector<u64> longest(12);
  for (u64 set = 1; set < 1U << 12U; ++set) {
    games::SubtractionRules rules;
    for (u64 rest = set; rest != 0; rest &= rest - 1) rules.amounts.push_back(ctz(rest) + 1);
    u64& best = longest[rules.amounts.back() - 1];
    best = std::max(best, games::require_sequence(rules).cycle().period);
  }
  EXPECT_THAT(longest, ElementsAre(2, 4, 6, 8, 10, 12, 22, 25, 28, 58, 54, 87));
}

TEST(Sequence, GivesUpAtItsStepCap) {
  EXPECT_FALSE(games::Sequence::find({{2, 5, 7}}, 32).has_value());
}

}  // namespace
}  // namespace everyn::test
