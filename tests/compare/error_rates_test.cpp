// The verdicts on saved results, tried on seeded noise. Each test prints the rates that it found.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "base/mix.hpp"
#include "compare/folder.hpp"
#include "compare/moments.hpp"
#include "compare/saved.hpp"

namespace everyn::test {
namespace {

// A machine whose runs differ by 1%, and whose repetitions within a run differ by another 1%. The
// standard library's distributions are not used, as they differ between its versions.
class NoisyMachine {
 public:
  explicit NoisyMachine(bool skewed) : skewed_(skewed) {}

  compare::Results run(double seconds, std::size_t repetitions, bool runs_differ = true) {
    const double level = seconds * (runs_differ ? factor() : 1);
    compare::Benchmark benchmark{"a"};
    for (std::size_t i = 0; i < repetitions; ++i) benchmark.seconds.push_back(level * factor());
    compare::Results results;
    results.benchmarks.push_back(std::move(benchmark));
    return results;
  }

  compare::Results folder(double seconds, std::size_t files, std::size_t repetitions) {
    std::vector<compare::Results> runs;
    for (std::size_t i = 0; i < files; ++i) runs.push_back(run(seconds, repetitions));
    return compare::as_repetitions(runs);
  }

  compare::Results aggregates(double seconds, std::size_t repetitions) {
    compare::Results results = run(seconds, repetitions, false);
    compare::Benchmark& benchmark = results.benchmarks.front();
    const compare::Moments moments = compare::moments_of(benchmark.seconds);
    benchmark.aggregates = {
        .mean = moments.mean, .deviation = moments.deviation, .count = repetitions};
    benchmark.seconds.clear();
    return results;
  }

 private:
  double uniform() { return (static_cast<double>(mix(++draws_) >> 11U) + 1) / 0x1p53; }

  // Normal, or exponential like the delays of a busy machine.
  double factor() {
    const double exponential = -std::log(uniform());
    const double angle = 2 * std::numbers::pi * uniform();
    return 1 + 0.01 * (skewed_ ? exponential - 1 : std::sqrt(2 * exponential) * std::cos(angle));
  }

  bool skewed_;
  u64 draws_ = 0;
};

struct GateRates {
  double missed = 0;        ///< Intervals without the true change.
  double false_alarms = 0;  ///< Regressions where nothing changed.
  double caught_at_5 = 0;   ///< Regressions where it was 5% slower.
  double caught_at_10 = 0;
};

using GateSide = std::function<compare::Results(NoisyMachine&, double seconds)>;

GateRates gate_rates(bool skewed, const GateSide& before, const GateSide& after,
                     const compare::Rules& rules) {
  constexpr int kTrials = 4000;
  NoisyMachine machine(skewed);
  GateRates rates;
  for (int trial = 0; trial < kTrials; ++trial) {
    const compare::Results baseline = before(machine, 1);
    const auto row_at = [&](double seconds) {
      return compare::compare_results(baseline, after(machine, seconds), rules).rows.at(0);
    };
    const auto tally = [](double& rate, bool happened) { rate += happened ? 100.0 / kTrials : 0; };
    const compare::Row same = row_at(1);
    tally(rates.missed, !same.interval || same.interval->low > 0 || same.interval->high < 0);
    tally(rates.false_alarms, same.finding == compare::Finding::slower);
    tally(rates.caught_at_5, row_at(1.05).finding == compare::Finding::slower);
    tally(rates.caught_at_10, row_at(1.1).finding == compare::Finding::slower);
  }
  fmt::print(
      "{} noise: {:.1f}% missed, {:.2f}% false alarms, {:.0f}% caught at 5% and {:.0f}% at 10%\n",
      skewed ? "skewed" : "normal", rates.missed, rates.false_alarms, rates.caught_at_5,
      rates.caught_at_10);
  return rates;
}

// An exact 5% shows as up to 5.7% in 4000 trials, by two standard errors.
void expect_stated_rates(const GateSide& before, const GateSide& after,
                         const compare::Rules& rules = {}) {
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
  compare::Rules rules;
  rules.noise = 0.042;
  expect_stated_rates(runs_of(1), runs_of(1), rules);
}

}  // namespace
}  // namespace everyn::test
