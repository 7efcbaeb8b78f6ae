// Values that come from elsewhere, so that a rule which the solver and the sweep both have wrong
// cannot pass.
#include "games/cut_and_paste.hpp"
#include "games/engine/arithmetic.hpp"
#include "games/engine/sequence.hpp"
#include "games/solved.hpp"

namespace everyn::test {
namespace {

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

TEST(Oeis, A060354A228399AndA228400CutAndPaste) {
  std::array<std::vector<u64>, 3> within;
  for (u64 length = 1; length <= 9; ++length) {
    const games::Table table = solved("cut-and-paste", {{"length", std::to_string(length)}});
    for (std::size_t i = 0; i < 3; ++i)
      within[i].push_back(static_cast<u64>(table.totals[i].second));
  }
  EXPECT_THAT(within[0], ElementsAre(1, 2, 6, 16, 35, 66, 112, 176, 261));
  EXPECT_THAT(within[1], ElementsAre(1, 2, 6, 24, 120, 577, 2208, 6768, 17469));
  EXPECT_THAT(within[2], ElementsAre(1, 2, 6, 24, 120, 720, 5040, 36757, 223898));
}

// The claim allows so many moves that its search inward always succeeds. Here it must fail too.
TEST(Oeis, A228399ByTheSearchInward) {
  const games::SegmentSorter sorter(6, 0);
  u64 within_2 = 0;
  for (u64 rank = 0; rank < 720; ++rank) within_2 += sorter.sorts(rank, 2, StopToken()) ? 1U : 0U;
  EXPECT_EQ(within_2, 577);
}

TEST(Oeis, A028416MidyPrimes) {
  const games::Table table = solved("midy", {}, 100);
  std::vector<u64> primes;
  for (u64 n = 2; n < 100; ++n) {
    games::for_each_prime_of(n, [&](u64 p) {
      if (p == n && table.at(n) == 1) primes.push_back(n);
    });
  }
  EXPECT_THAT(primes, ElementsAre(7, 11, 13, 17, 19, 23, 29, 47, 59, 61, 73, 89, 97));
}

}  // namespace
}  // namespace everyn::test
