// The simulators of the claims that are settled directly, on values that are worked out from the
// rules, and on the cases just outside a claim, where its closed form must fail.
#include "games/seeded_period.hpp"
#include "games/solved.hpp"
#include "games/vertex_nim.hpp"

namespace everyn::test {
namespace {

TEST(ParityVector, CountsTheOddSteps) {
  const auto odd_steps = [](u64 n, const char* steps) {
    return sweep({"parity-vector", {{"steps", steps}}}, {n, n}).sum().totals[0];
  };
  EXPECT_EQ(odd_steps(7, "4"), 3);  // 7, 11, 17, 26
  EXPECT_EQ(odd_steps(6, "7"), 3);  // 6, 3, 5, 8, 4, 2, 1
  EXPECT_EQ(odd_steps(0, "64"), 0);
  EXPECT_EQ(odd_steps(kMaxU64, "64"), 64);
}

TEST(Midy, AddsTheBlocksOfEachFraction) {
  const games::Table halves = solved("midy", {}, 50);
  EXPECT_EQ(halves.at(7), 1);                                  // 142 + 857 = 999
  EXPECT_EQ(halves.at(21), 0);                                 // 047 + 619 = 666
  EXPECT_EQ(halves.at(37), 0);                                 // 027 has no halves
  EXPECT_EQ(halves.at(14), 0);                                 // 10 has no order
  EXPECT_EQ(solved("midy", {{"blocks", "3"}}, 50).at(21), 1);  // 04 + 76 + 19 = 99
  // In base 3, 1/4 repeats 02 and 3/4 repeats 20. Only the rule for the prime 2 allows that.
  EXPECT_EQ(solved("midy", {{"base", "3"}}, 5).at(4), 1);
}

TEST(Midy, AFormulaSeesTheOrder) {
  const ClaimRequest even_order = with_formula("midy", "a != 0 && a % 2 == 0");
  EXPECT_EQ(listed(sweep(even_order, {2, 99})).at(0).n, 21);
}

TEST(SeededPeriod, FindsTheLeastPeriodAndSeesWhereTheFormulaEnds) {
  // With no seed and b = 3, w repeats 0101111.
  EXPECT_EQ(value_in(solved("seeded-period", {{"size", "2"}}), {0, 0}), 7);
  for (u64 n = 1; n <= 6; ++n) {
    const u64 b = 4 * n + 1;
    EXPECT_NE(games::least_seeded_period(n, b, StopToken()), 2 * (n + 1) * b + 1) << n;
  }
}

TEST(VertexNim, TheSolverSeesWhatAHeapOfOneChanges) {
  const games::CircuitSolver solver({3, 4});
  const auto is_p = [&](const games::Heaps& heaps) { return solver.is_p(heaps, StopToken()); };
  EXPECT_TRUE(is_p({1, 2, 1}));   // the second player leaves (1, 1)
  EXPECT_FALSE(is_p({1, 1, 1}));  // three forced moves
  EXPECT_TRUE(is_p({0, 1, 1}));   // the empty heap is skipped
  EXPECT_TRUE(is_p({1, 0, 3}));   // the first player must leave one heap
  EXPECT_FALSE(is_p({3, 0, 1}));
}

TEST(GraphNimors, HasTheValuesOfSmallGraphs) {
  const games::Table table = solved("graph-nimors", {});
  std::vector<u64> complete;
  for (unsigned v = 1; v <= 6; ++v) complete.push_back(table.at(low_mask(v * (v - 1) / 2)));
  EXPECT_THAT(complete, ElementsAre(0, 1, 2, 0, 1, 2));
  EXPECT_EQ(table.at(0b000011), 0);  // a path of two edges lasts two moves
  EXPECT_EQ(table.at(0b101101), 0);  // a square goes to a path, which is 1, or a triangle
  EXPECT_EQ(table.at(0b101111), 1);  // with a diagonal it reaches 0, 2 and 3
}

TEST(Penney, GivesTheOddsOfShortWords) {
  const games::Table table = solved("penney", {{"length", "3"}});
  const auto chance = [](u64 numerator, u64 denominator) { return numerator << 32U | denominator; };
  // B = 011 comes first unless the very first three tosses are 111.
  EXPECT_EQ(value_in(table, {0b111, 0b011}), chance(7, 8));
  // And B = 011 comes before A = 110 unless the first two are 11.
  EXPECT_EQ(value_in(table, {0b110, 0b011}), chance(3, 4));
  EXPECT_EQ(value_in(table, {0b011, 0b110}), chance(1, 4));
  EXPECT_EQ(value_in(table, {0b000, 0b111}), chance(1, 2));
  EXPECT_EQ(value_in(table, {0b101, 0b101}), 0);
}

TEST(MisereClasses, TellApartWhatNormalPlayDoesNot) {
  const games::Table table = solved("misere-classes", {{"size", "7"}});
  EXPECT_EQ(value_in(table, {1, 1, 0, 0}), 1);
  EXPECT_EQ(value_in(table, {3, 0, 2, 1}), 1);
  EXPECT_EQ(value_in(table, {1, 0, 0, 0}), 0);
  EXPECT_EQ(value_in(table, {2, 2, 0, 0}), 0);  // only the first is a misere P-position
  EXPECT_EQ(value_in(table, {6, 0, 4, 2}), 0);
}

TEST(Table, ThatNeedsTooMuchMemoryNamesOnlyThatLimit) {
  const auto one_position_too_many = [] {
    games::require_room(1048577, 1, 1048576, "Ask for less");
  };
  EXPECT_THAT(one_position_too_many,
              testing::ThrowsMessage<BadInput>(testing::StrEq(
                  "a table of 1,048,577 positions needs 2 MiB of memory, and only 1 MiB are "
                  "available. Ask for less")));
}

TEST(Memo, KeepsNothingFromASearchThatWasStopped) {
  const games::Memo memo(4, 1);
  StopToken stop;
  const auto stopped_inside = [&] {
    stop.request();
    return memo.recall(1, stop, [] { return u64{7}; });
  };
  EXPECT_THROW((void)memo.recall(0, stop, stopped_inside), Abandoned);
  EXPECT_EQ(memo.recall(0, StopToken(), [] { return u64{0}; }), 0);
  EXPECT_EQ(memo.recall(0, StopToken(), [] { return u64{9}; }), 0);
  EXPECT_THROW((void)memo.recall(2, StopToken(), [] { return u64{255}; }), AuditFailure);
}

}  // namespace
}  // namespace everyn::test
