#include "benchmarks/statistics.hpp"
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
    EXPECT_EQ(benchmarks::critical_u(n, m, 0.05), loose) << n << ' ' << m;
    EXPECT_EQ(benchmarks::critical_u(m, n, 0.01), strict) << n << ' ' << m;
  }
  EXPECT_EQ(benchmarks::critical_u(3, 4, 0.05), std::nullopt);
  EXPECT_EQ(benchmarks::samples_needed(0.05), 4);
}

TEST(MannWhitney, TheApproximationContinuesTheExactValues) {
  EXPECT_EQ(benchmarks::critical_u(50, 50, 0.05), 965);
  EXPECT_NEAR(static_cast<double>(benchmarks::critical_u(50, 51, 0.05).value_or(0)), 986, 1);
}

TEST(MannWhitney, TheIntervalIsMadeOfTheRightDifferences) {
  // U = 2, so it runs from the third smallest of the 25 differences to the third largest.
  const auto interval = benchmarks::shift_between({0, 1, 2, 3, 4}, {10, 20, 30, 40, 50}, 0.05)
                            .interval.value_or(benchmarks::Interval());
  EXPECT_EQ(interval.low, 8);
  EXPECT_EQ(interval.high, 48);
}

TEST(MannWhitney, SelectsWhatSortingAllDifferencesWouldGive) {
  for (u64 trial = 0; trial < 200; ++trial) {
    const auto values = [&](u64 seed) {
      std::vector<double> drawn(1 + mix(seed) % 40);
      // Few distinct values in some trials, so that there are ties.
      for (double& value : drawn)
        value = static_cast<double>(mix(seed = mix(seed)) % (2 + trial * trial)) / 7;
      return drawn;
    };
    const std::vector<double> before = values(2 * trial);
    const std::vector<double> after = values(2 * trial + 1);
    std::vector<double> all;
    for (const double a : after) {
      for (const double b : before) all.push_back(a - b);
    }
    std::ranges::sort(all);
    const auto [size, interval] = benchmarks::shift_between(before, after, 0.05);
    EXPECT_EQ(size, benchmarks::median(all));
    const auto outside = benchmarks::critical_u(before.size(), after.size(), 0.05);
    ASSERT_EQ(interval.has_value(), outside.has_value());
    if (!interval || !outside) continue;
    EXPECT_EQ(interval->low, all[*outside]);
    EXPECT_EQ(interval->high, all[all.size() - 1 - *outside]);
  }
}

TEST(RunningInterval, LookingAfterEveryValueKeepsTheErrorRate) {
  constexpr u64 kTrials = 300;
  u64 missed = 0;
  u64 excluded_a_wrong_median = 0;
  for (u64 trial = 0; trial < kTrials; ++trial) {
    std::vector<double> values;
    bool ever_missed = false;
    benchmarks::Interval interval{-1, 1};
    for (u64 i = 0; i < 200; ++i) {
      values.push_back(static_cast<double>(mix(1000 * trial + i)) / 0x1p64 - 0.5);
      interval = benchmarks::running_median_interval(values, 0.05).value_or(interval);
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
