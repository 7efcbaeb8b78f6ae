// The verdicts on saved results, tried on seeded noise. Each test prints the rates that it found.
#include <gtest/gtest.h>

#include <functional>

#include "benchmarks/folder.hpp"
#include "benchmarks/moments.hpp"
#include "benchmarks/saved.hpp"
#include "support/simulated_runs.hpp"

namespace everyn::test {
namespace {

// A machine whose runs differ by 1%, and whose repetitions within a run differ by another 1%.
class NoisyMachine {
 public:
  explicit NoisyMachine(bool skewed) : skewed_(skewed) {}

  benchmarks::Results run(double seconds, std::size_t repetitions, bool runs_differ = true) {
    const double level = seconds * (runs_differ ? factor() : 1);
    benchmarks::Benchmark benchmark{"a"};
    for (std::size_t i = 0; i < repetitions; ++i) benchmark.seconds.push_back(level * factor());
    benchmarks::Results results;
    results.benchmarks.push_back(std::move(benchmark));
    return results;
  }

  benchmarks::Results folder(double seconds, std::size_t files, std::size_t repetitions) {
    std::vector<benchmarks::SavedRun> runs;
    for (std::size_t i = 0; i < files; ++i) runs.push_back({"", run(seconds, repetitions)});
    return benchmarks::as_repetitions(runs);
  }

  benchmarks::Results aggregates(double seconds, std::size_t repetitions) {
    benchmarks::Results results = run(seconds, repetitions, false);
    benchmarks::Benchmark& benchmark = results.benchmarks.front();
    const benchmarks::Moments moments = benchmarks::moments_of(benchmark.seconds);
    benchmark.aggregates = {
        .mean = moments.mean, .deviation = moments.deviation, .count = repetitions};
    benchmark.seconds.clear();
    return results;
  }

 private:
  double factor() { return 1 + 0.01 * dice_.noise(skewed_); }

  bool skewed_;
  Dice dice_;
};

struct GateRates {
  double missed = 0;        ///< Intervals without the true change.
  double false_alarms = 0;  ///< Regressions where nothing changed.
  double caught_at_5 = 0;   ///< Regressions where it was 5% slower.
  double caught_at_10 = 0;
};

using GateSide = std::function<benchmarks::Results(NoisyMachine&, double seconds)>;

GateRates gate_rates(bool skewed, const GateSide& before, const GateSide& after,
                     const benchmarks::Rules& rules) {
  constexpr int kTrials = 4000;
  NoisyMachine machine(skewed);
  GateRates rates;
  for (int trial = 0; trial < kTrials; ++trial) {
    const benchmarks::Results baseline = before(machine, 1);
    const auto row_at = [&](double seconds) {
      return benchmarks::compare_results(baseline, after(machine, seconds), rules).rows.at(0);
    };
    const auto tally = [](double& rate, bool happened) { rate += happened ? 100.0 / kTrials : 0; };
    const benchmarks::Row same = row_at(1);
    tally(rates.missed, !same.interval || same.interval->low > 0 || same.interval->high < 0);
    tally(rates.false_alarms, same.finding == benchmarks::Finding::slower);
    tally(rates.caught_at_5, row_at(1.05).finding == benchmarks::Finding::slower);
    tally(rates.caught_at_10, row_at(1.1).finding == benchmarks::Finding::slower);
  }
  fmt::print(
      "{} noise: {:.1f}% missed, {:.2f}% false alarms, {:.0f}% caught at 5% and {:.0f}% at 10%\n",
      skewed ? "skewed" : "normal", rates.missed, rates.false_alarms, rates.caught_at_5,
      rates.caught_at_10);
  return rates;
}

// An exact 5% shows as up to 5.7% in 4000 trials, by two standard errors.
void expect_stated_rates(const GateSide& before, const GateSide& after,
                         const benchmarks::Rules& rules = {}) {
  for (const bool skewed : {false, true}) {
    const GateRates rates = gate_rates(skewed, before, after, rules);
    EXPECT_LE(rates.missed, 5.7);
    EXPECT_LE(rates.false_alarms, 1);
    EXPECT_GE(rates.caught_at_10, 85);
  }
}

GateSide folders_of(std::size_t files, std::size_t repetitions) {
  return [=](NoisyMachine& machine, double seconds) {
    return machine.folder(seconds, files, repetitions);
  };
}

GateSide aggregates_of(std::size_t repetitions) {
  return [=](NoisyMachine& machine, double seconds) {
    return machine.aggregates(seconds, repetitions);
  };
}

GateSide runs_of(std::size_t repetitions) {
  return [=](NoisyMachine& machine, double seconds) { return machine.run(seconds, repetitions); };
}

TEST(GateErrorRates, FoldersOfSingleRepetitions) {
  expect_stated_rates(folders_of(6, 1), folders_of(6, 1));
}

// Pooling the 60 repetitions would take the runs' own offsets for a change.
TEST(GateErrorRates, FoldersOfManyRepetitions) {
  expect_stated_rates(folders_of(6, 10), folders_of(6, 10));
}

TEST(GateErrorRates, AFolderAgainstOneRun) { expect_stated_rates(folders_of(10, 1), runs_of(10)); }

// Here the runs' own offsets are nearly all of the noise, and nothing averages them out.
TEST(GateErrorRates, AFolderOfMediansAgainstOneRun) {
  expect_stated_rates(folders_of(10, 10), runs_of(10));
}

TEST(GateErrorRates, AFolderAgainstOneRepetition) {
  expect_stated_rates(folders_of(20, 1), runs_of(1));
}

TEST(GateErrorRates, AggregatesOfThree) { expect_stated_rates(aggregates_of(3), aggregates_of(3)); }

TEST(GateErrorRates, AggregatesOfTen) { expect_stated_rates(aggregates_of(10), aggregates_of(10)); }

TEST(GateErrorRates, AggregatesOfUnequalCounts) {
  expect_stated_rates(aggregates_of(30), aggregates_of(5));
}

// Two single repetitions differ by 2% in deviation, so by less than 4.2% in 19 cases of 20.
TEST(GateErrorRates, AStatedNoiseThatIsTrue) {
  benchmarks::Rules rules;
  rules.noise = 0.042;
  expect_stated_rates(runs_of(1), runs_of(1), rules);
}

// The first `slowed` benchmarks take `factor` times as long in the second run.
std::vector<double> two_runs(std::string_view what, SimulatedSuite suite, ExitCode wanted,
                             std::size_t slowed = 0, double factor = 1) {
  suite.repetitions = 8;
  return percent_of_trials(what, suite, 500, [&](SimulatedSuite& each) {
    const auto runs = each.runs(2,
                                [&](std::size_t run, std::size_t benchmark) {
                                  return run == 1 && benchmark < slowed ? factor : 1;
                                })
                          .runs;
    return benchmarks::compare_results(runs[0].results, runs[1].results, {}).exit_code() == wanted;
  });
}

// Four benchmarks are too few to measure the noise, and a skewed 2% is more than is assumed.
TEST(TwoRuns, TheSameCodeSeldomRegresses) {
  for (const std::size_t count : {1U, 4U, 8U, 20U}) {
    for (const double deviation : {0.005, 0.02}) {
      const std::string what = fmt::format("exit 1, {} benchmarks at {}%", count, 100 * deviation);
      // Nothing can tell a disturbed run from slower code, and they alone are 2%.
      EXPECT_LE(
          std::ranges::max(two_runs(
              what,
              {.benchmarks = count, .deviation = deviation, .disturbed = count == 20 ? 0.02 : 0},
              ExitCode::fails)),
          count == 4 ? 6.5 : 5);
    }
  }
}

TEST(TwoRuns, OneSlowBenchmarkIsCaught) {
  EXPECT_GE(std::ranges::min(two_runs("25% caught", {.deviation = 0.02}, ExitCode::fails, 1, 1.25)),
            90);
}

TEST(TwoRuns, ASlowdownOfHalfOrAllOfTheSuiteIsCaught) {
  EXPECT_GE(
      std::ranges::min(two_runs("all 10% caught", {.deviation = 0.02}, ExitCode::fails, 20, 1.1)),
      90);
  EXPECT_GE(std::ranges::min(two_runs("half 20% caught", {}, ExitCode::fails, 10, 1.2)), 90);
}

TEST(TwoRuns, QuietRunsPass) {
  for (const std::size_t count : {1U, 20U}) {
    EXPECT_GE(
        std::ranges::min(two_runs(fmt::format("{} pass", count),
                                  {.benchmarks = count, .deviation = 0.002}, ExitCode::holds)),
        90);
  }
}

}  // namespace
}  // namespace everyn::test
