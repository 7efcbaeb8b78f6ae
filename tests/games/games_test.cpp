#include <set>
#include "games/collatz_steps.hpp"
#include "games/engine/arithmetic.hpp"
#include "games/engine/heap_game.hpp"
#include "games/engine/sequence.hpp"
#include "games/engine/valuation.hpp"
#include "games/solved.hpp"
#include "games/wythoff_pairs.hpp"

namespace everyn::test {
namespace {

// The size of a box of about a thousand positions.
std::string small_size(u64 heaps) {
  constexpr std::array kSizes{0, 500, 30, 10, 6, 4, 3, 3, 2, 2, 2, 2, 2};
  return std::to_string(kSizes.at(heaps));
}

// These two are called for i from 1 to 6.
void add_games_with_sets_or_bans(std::vector<ClaimRequest>& all, u64 i) {
  const auto text = [i](u64 add = 0) { return std::to_string(i + add); };
  const auto pick = [i](std::array<u64, 6> values) { return std::to_string(values.at(i - 1)); };
  all.push_back({"black-white-nim", {{"k", text(1)}, {"size", "40"}}});
  all.push_back({"beatty-wythoff", {{"square", pick({5, 7, 8, 10, 24, 99})}, {"size", "40"}}});
  all.push_back({"hypergraph-nim", {{"heaps", text(2)}, {"size", small_size(i + 2)}}});
  for (u64 k = (i + 3) / 2; k <= i + 2; ++k) {
    const Parameters shape{
        {"heaps", text(2)}, {"k", std::to_string(k)}, {"size", small_size(i + 2)}};
    all.push_back({"hypergraph-nim", shape});
    if (k == i + 2) break;
    all.push_back({"necklace-nim", shape});
    all.emplace_back(ClaimRequest{"necklace-nim", shape}).parameters["path"] = "1";
  }
  all.push_back({"cookie-monster", {{"heaps", text()}, {"size", small_size(i)}}});
  all.push_back(
      {"cookie-monster", {{"heaps", i % 2 == 0 ? "1" : "2"}, {"odd", "0"}, {"size", text(20)}}});
  for (const char* welter : {"0", "1"}) {
    all.push_back({"p-nim", {{"p", text(1)}, {"welter", welter}, {"size", "18"}}});
    all.push_back({"p-nim", {{"p", text(1)}, {"welter", welter}, {"heaps", "3"}, {"size", "7"}}});
  }
}

void add_direct_games(std::vector<ClaimRequest>& all, u64 i) {
  const auto text = [i](u64 add = 0) { return std::to_string(i + add); };
  const auto pick = [i](std::array<u64, 6> values) { return std::to_string(values.at(i - 1)); };
  all.push_back({"parity-vector", {{"steps", pick({1, 2, 9, 32, 33, 64})}}});
  for (const char* blocks : {"2", "3", "4", "6"})
    all.push_back({"midy", {{"base", pick({2, 3, 5, 7, 10, 15})}, {"blocks", blocks}}});
  all.push_back({"seeded-period", {{"size", std::to_string(2 * i)}}});
  all.push_back({"vertex-nim", {{"heaps", text(2)}, {"size", small_size(i + 2)}}});
  all.push_back({"graph-nimors", {{"vertices", text()}}});
  all.push_back({"cut-and-paste", {{"length", text(1)}}});
  all.push_back({"penney", {{"length", text()}}});
  all.push_back({"misere-classes", {{"heaps", text()}, {"size", small_size(2 * i)}}});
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
    add_games_with_sets_or_bans(all, i);
    add_direct_games(all, i);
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
    Tally all;
    for (u64 n = table.first; n < table.values.size(); ++n) {
      Findings findings(0);
      checker->check(Range{n, n}, findings, StopToken());
      ASSERT_TRUE(findings.tally.mismatches == 0 &&
                  findings.tally.digest == Digest::of(n, 1, table.at(n)))
          << claim_title(claim->info()) << " at " << n;
      all += findings.tally;
    }
    for (std::size_t i = 0; i < table.totals.size(); ++i)
      EXPECT_TRUE(table.totals[i].second == all.totals[i]) << claim_title(claim->info());
  }
  EXPECT_EQ(names.size(), games::catalog().size());
}

TEST(Games, AWrongFormulaIsCaughtAndTheTrueValueGiven) {
  for (const games::GameEntry& entry : games::catalog()) {
    if (entry.name == "reverse-mex") continue;
    const ClaimRequest request = with_formula(std::string(entry.name), "n == 0");
    const ClaimInfo info = cli::make_claim(request)->info();
    const Coverage done =
        sweep(request, {info.domain.first, std::min<u64>(info.domain.last, 2000)});
    ASSERT_GT(done.sum().mismatches, 0) << entry.name;
    const Mismatch first = listed(done).front();
    EXPECT_EQ(first.kind, info.scope_rule == ScopeRule::any_range ? MismatchKind::wrong
                                                                  : MismatchKind::inconsistent);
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
  for (const char* name : {"p-nim", "necklace-nim", "hypergraph-nim", "cookie-monster",
                           "black-white-nim", "beatty-wythoff"})
    EXPECT_EQ(scope(name, {0, 1000}), Scope::consistency) << name;
  for (const char* name : {"collatz", "parity-vector", "midy", "seeded-period", "vertex-nim",
                           "graph-nimors", "cut-and-paste", "penney", "misere-classes"})
    EXPECT_EQ(scope(name, {50, 60}), Scope::exhaustive) << name;
}

TEST(Games, AreExactAtTheTopOfTheirDomains) {
  for (const char* name : {"subtraction", "subtraction-pass", "reverse-mex", "power-game",
                           "collatz", "parity-vector"}) {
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

TEST(Games, AreExactAtTheirLargestParameters) {
  const std::vector<std::pair<ClaimRequest, Range>> cases{
      {{"parity-vector", {{"steps", "64"}}}, {kMaxU64 - 999, kMaxU64}},
      {{"penney", {{"length", "12"}}}, {(1U << 24U) - 999, (1U << 24U) - 1}},
      {{"midy", {{"base", "65531"}, {"blocks", "65536"}}}, {786433, 786433}},
      {{"midy", {{"base", "65536"}}}, {65537, 65541}},
      {{"p-nim", {{"p", "2^32"}, {"welter", "1"}, {"size", "2^32"}}}, {0, 99}},
      {{"beatty-wythoff", {{"square", "2^32-1"}, {"size", "2^32"}}}, {65534, 65536}},
      {{"black-white-nim", {{"k", "2^32"}, {"size", "2^32"}}}, {kMaxU64 - 99, kMaxU64}}};
  for (const auto& [request, range] : cases)
    EXPECT_EQ(sweep(request, range).sum().mismatches, 0) << request.name;
  EXPECT_EQ(games::isqrt(kMaxU64), 0xFFFF'FFFF);
  EXPECT_EQ(games::isqrt(0xFFFF'FFFE'0000'0001), 0xFFFF'FFFF);
  EXPECT_EQ(games::isqrt(0xFFFF'FFFE'0000'0000), 0xFFFF'FFFE);
}

TEST(Games, AnIllegalPositionHasTheValueZeroAndIsNoPPosition) {
  const Parameters welter{{"p", "2"}, {"welter", "1"}, {"size", "8"}};
  const games::Table table = solved("p-nim", welter);
  EXPECT_EQ(value_in(table, {3, 3}), 0);
  EXPECT_EQ(table.totals[0].second, 8);  // the pairs {2i, 2i+1}, each way round
  EXPECT_EQ(
      sweep(with_formula("p-nim", "a == b ? 0 : (a ^ b) - 1", welter), {0, 63}).sum().mismatches,
      0);
  // No move reads the formula there, so it fails on the diagonal alone.
  const Coverage done = sweep(with_formula("p-nim", "a == b ? 1 : (a ^ b) - 1", welter), {0, 63});
  EXPECT_EQ(done.sum().mismatches, 8);
  EXPECT_EQ(listed(done).at(1).detail, "not a legal position");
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

TEST(Sequence, GivesUpAtItsStepCap) {
  EXPECT_FALSE(games::Sequence::find({{2, 5, 7}}, 32).has_value());
}

}  // namespace
}  // namespace everyn::test
