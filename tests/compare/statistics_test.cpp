#include "compare/statistics.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

// Critical values of U in the standard two-sided Mann-Whitney tables.
TEST(MannWhitney, MatchesThePublishedTables) {
  struct Entry {
    std::size_t n, m, at_5_percent, at_1_percent;
  };
  for (const auto [n, m, loose, strict] : {Entry{5, 5, 2, 0},
                                           {6, 6, 5, 2},
                                           {8, 8, 13, 7},
                                           {10, 10, 23, 16},
                                           {5, 10, 8, 4},
                                           {12, 15, 49, 37},
                                           {15, 15, 64, 51},
                                           {20, 20, 127, 105}}) {
    EXPECT_EQ(compare::critical_u(n, m, 0.05), loose) << n << ' ' << m;
    EXPECT_EQ(compare::critical_u(m, n, 0.01), strict) << n << ' ' << m;
  }
  EXPECT_EQ(compare::critical_u(3, 4, 0.05), std::nullopt);
  EXPECT_EQ(compare::samples_needed(0.05), 4);
}

TEST(MannWhitney, TheApproximationContinuesTheExactValues) {
  EXPECT_EQ(compare::critical_u(50, 50, 0.05), 965);
  EXPECT_NEAR(static_cast<double>(compare::critical_u(50, 51, 0.05).value_or(0)), 986, 1);
}

TEST(MannWhitney, TheIntervalIsMadeOfTheRightDifferences) {
  // U = 2, so it runs from the third smallest of the 25 differences to the third largest.
  const auto interval = compare::shift_interval({0, 1, 2, 3, 4}, {10, 20, 30, 40, 50}, 0.05)
                            .value_or(compare::Interval());
  EXPECT_EQ(interval.low, 8);
  EXPECT_EQ(interval.high, 48);
}

TEST(RunningInterval, LookingAfterEveryValueKeepsTheErrorRate) {
  constexpr u64 kTrials = 300;
  u64 missed = 0;
  u64 excluded_a_wrong_median = 0;
  for (u64 trial = 0; trial < kTrials; ++trial) {
    std::vector<double> values;
    bool ever_missed = false;
    compare::Interval interval{-1, 1};
    for (u64 i = 0; i < 200; ++i) {
      values.push_back(static_cast<double>(mix(1000 * trial + i)) / 0x1p64 - 0.5);
      interval = compare::running_median_interval(values, 0.05).value_or(interval);
      ever_missed |= interval.low > 0 || interval.high < 0;
    }
    missed += ever_missed ? 1U : 0U;
    excluded_a_wrong_median += interval.high < 0.2 ? 1U : 0U;
  }
  EXPECT_LE(missed, kTrials / 20);
  EXPECT_GE(excluded_a_wrong_median, kTrials * 9 / 10);
}

}  // namespace
}  // namespace everyn::test
