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
  double caught = 0;        ///< Regressions where it was 10% slower.
};

using Measure = std::function<compare::Results(NoisyMachine&, double seconds)>;

GateRates gate_rates(bool skewed, const Measure& before, const Measure& after,
                     const compare::Rules& rules) {
  constexpr int kTrials = 4000;
  NoisyMachine machine(skewed);
  GateRates rates;
  for (int trial = 0; trial < kTrials; ++trial) {
    const compare::Results baseline = before(machine, 1);
    const compare::Row same =
        compare::compare_results(baseline, after(machine, 1), rules).rows.at(0);
    const compare::Row slower =
        compare::compare_results(baseline, after(machine, 1.1), rules).rows.at(0);
    const compare::Interval interval = same.interval.value_or(compare::Interval{1, 1});
    if (interval.low > 0 || interval.high < 0) rates.missed += 100.0 / kTrials;
    if (same.finding == compare::Finding::slower) rates.false_alarms += 100.0 / kTrials;
    if (slower.finding == compare::Finding::slower) rates.caught += 100.0 / kTrials;
  }
  fmt::print("{} noise: {:.1f}% missed, {:.2f}% false alarms, {:.1f}% caught\n",
             skewed ? "skewed" : "normal", rates.missed, rates.false_alarms, rates.caught);
  return rates;
}

// An exact 5% shows as up to 5.7% in 4000 trials, by two standard errors.
void expect_stated_rates(const Measure& before, const Measure& after,
                         const compare::Rules& rules = {}) {
  for (const bool skewed : {false, true}) {
    const GateRates rates = gate_rates(skewed, before, after, rules);
    EXPECT_LE(rates.missed, 5.7);
    EXPECT_LE(rates.false_alarms, 0.5);
    EXPECT_GE(rates.caught, 90);
  }
}

Measure folders_of(std::size_t files, std::size_t repetitions) {
  return [=](NoisyMachine& machine, double seconds) {
    return machine.folder(seconds, files, repetitions);
  };
}

Measure aggregates_of(std::size_t repetitions) {
  return [=](NoisyMachine& machine, double seconds) {
    return machine.aggregates(seconds, repetitions);
  };
}

Measure runs_of(std::size_t repetitions) {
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

TEST(GateErrorRates, AggregatesOfThree) { expect_stated_rates(aggregates_of(3), aggregates_of(3)); }

TEST(GateErrorRates, AggregatesOfTen) { expect_stated_rates(aggregates_of(10), aggregates_of(10)); }

TEST(GateErrorRates, AggregatesOfUnequalCounts) {
  expect_stated_rates(aggregates_of(30), aggregates_of(5));
}

// Two single repetitions differ by 2% in deviation, so by less than 4.2% in 19 cases of 20.
TEST(GateErrorRates, AStatedNoiseThatIsTrue) {
  compare::Rules rules;
  rules.noise = 0.042;
  rules.threshold = 0.02;
  expect_stated_rates(runs_of(1), runs_of(1), rules);
}

}  // namespace
}  // namespace everyn::test
