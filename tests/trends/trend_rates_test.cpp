// Histories and clusters with a known truth, under seeded noise. Each test prints the rates that it
// found.
#include <gtest/gtest.h>

#include "support/simulated_runs.hpp"
#include "trends/outliers.hpp"
#include "trends/trend.hpp"

namespace everyn::test {
namespace {

constexpr int kHistories = 100;

// A true rate of 5% shows as up to this in so few trials, by two standard errors.
constexpr double kFivePercent = 9;

// Only benchmark 0 changes.
trends::Trend trend_of(SimulatedSuite& suite, std::size_t nights,
                       const std::function<double(double night)>& time) {
  const auto truth = [&](std::size_t run, std::size_t benchmark) {
    return benchmark == 0 ? time(static_cast<double>(run)) : 1;
  };
  return trends::find_trend(trends::history_of(suite.runs(nights, truth)), {});
}

const trends::Track& changed_track(const trends::Trend& trend) {
  return *std::ranges::find(trend.tracks, "0", &trends::Track::name);
}

bool reports_a_change(SimulatedSuite& suite, std::size_t nights) {
  const trends::Trend trend = trend_of(suite, nights, [](double) { return 1; });
  return trend.exit_code() == ExitCode::fails ||
         std::ranges::any_of(trend.tracks,
                             [](const trends::Track& track) { return !track.changes.empty(); });
}

TEST(TrendRates, FlatHistoriesSeldomShowAChange) {
  struct Flat {
    const char* what;
    SimulatedSuite suite;
    std::size_t nights;
  };
  for (const Flat& flat :
       {Flat{"flat", {}, 60},
        {"flat, disturbed singly", {.disturbs_singly = true}, 60},
        {"flat, 3% noise", {.deviation = 0.03}, 60},
        {"flat, 1 benchmark, 3% noise", {.benchmarks = 1, .deviation = 0.03}, 60},
        {"flat, often disturbed", {.benchmarks = 2, .disturbed = 0.15}, 60},
        {"flat, 12 nights", {}, 12}}) {
    const auto rates = percent_of_trials(
        flat.what, flat.suite, kHistories,
        [&](SimulatedSuite& suite) { return reports_a_change(suite, flat.nights); });
    EXPECT_LE(std::ranges::max(rates), flat.suite.deviation < 0.01 ? 5 : kFivePercent) << flat.what;
  }
}

TEST(TrendRates, FlatHistoriesPass) {
  const auto rates = percent_of_trials("flat passes", {}, kHistories, [](SimulatedSuite& suite) {
    return trend_of(suite, 60, [](double) { return 1; }).exit_code() == ExitCode::holds;
  });
  EXPECT_GE(std::ranges::min(rates), 90);
}

using StepCheck = std::function<bool(const trends::Change&, std::size_t night)>;

double least_rate_for_steps(std::string_view what, const StepCheck& is_right) {
  return std::ranges::min(percent_of_trials(what, {}, kHistories, [&](SimulatedSuite& suite) {
    const double night = std::floor(10 + 40 * suite.dice.uniform());
    const trends::Trend trend = trend_of(suite, 60, [&](double n) { return n < night ? 1 : 1.03; });
    const auto& changes = changed_track(trend).changes;
    return changes.size() == 1 && changes[0].kind == trends::ChangeKind::step &&
           is_right(changes[0], static_cast<std::size_t>(night));
  }));
}

TEST(TrendRates, AStepIsPlacedWithinOneNight) {
  EXPECT_GE(least_rate_for_steps("step placed",
                                 [](const trends::Change& step, std::size_t night) {
                                   return step.run + 1 >= night && step.run <= night + 1;
                                 }),
            95);
}

TEST(TrendRates, AStepLiesWithinItsRunsAndItsInterval) {
  EXPECT_GE(least_rate_for_steps("step within its runs",
                                 [](const trends::Change& step, std::size_t night) {
                                   return step.last_before < night && night <= step.first_after;
                                 }),
            95);
  EXPECT_GE(least_rate_for_steps("step within its interval",
                                 [](const trends::Change& step, std::size_t) {
                                   return step.interval.low < 0.03 && step.interval.high > 0.03;
                                 }),
            92);
}

TEST(TrendRates, DriftIsFoundAsDriftWithinThirtyNights) {
  for (const double start : {0.0, 30.0}) {
    const auto rates = percent_of_trials(
        fmt::format("drift after {} flat nights", start), {}, kHistories,
        [&](SimulatedSuite& suite) {
          const trends::Trend trend =
              trend_of(suite, static_cast<std::size_t>(start) + 30,
                       [&](double night) { return std::pow(1.002, std::max(0.0, night - start)); });
          const auto& changes = changed_track(trend).changes;
          return changes.size() == 1 && changes[0].kind == trends::ChangeKind::drift &&
                 trend.exit_code() == ExitCode::fails;
        });
    EXPECT_GE(std::ranges::min(rates), 90);
  }
}

// However noisy the history is, and however young the step.
TEST(TrendRates, AClearSlowdownSeldomPasses) {
  for (const auto& [deviation, night] :
       {std::pair{0.005, 58.0}, {0.005, 57.0}, {0.02, 50.0}, {0.05, 30.0}}) {
    const auto rates = percent_of_trials(
        fmt::format("6% from night {} passes at {}%", night, 100 * deviation),
        {.benchmarks = 3, .deviation = deviation}, kHistories,
        [step = night](SimulatedSuite& suite) {
          return trend_of(suite, 60, [&](double n) { return n < step ? 1 : 1.06; }).exit_code() ==
                 ExitCode::holds;
        });
    EXPECT_LE(std::ranges::max(rates), 5);
  }
}

TEST(OutlierRates, ExactlyTheSlowNodesAreNamed) {
  for (const std::size_t count : {1U, 2U, 20U}) {
    const auto rates = percent_of_trials(
        fmt::format("3 of 100 nodes, {} benchmarks", count), {.benchmarks = count, .disturbed = 0},
        kHistories, [](SimulatedSuite& suite) {
          const auto is_slow = [](std::size_t node) { return node % 40 == 7; };
          const trends::Survey survey = trends::find_outliers(
              suite.runs(100,
                         [&](std::size_t node, std::size_t) { return is_slow(node) ? 1.06 : 1; }),
              {});
          return std::ranges::all_of(survey.machines, [&](const trends::Machine& machine) {
            return (machine.standing == trends::Standing::slower) ==
                   is_slow(std::stoul(machine.file));
          });
        });
    EXPECT_GE(std::ranges::min(rates), 95);
  }
}

TEST(OutlierRates, NoiseAloneSeldomNamesANode) {
  for (const std::size_t nodes : {4U, 10U, 100U}) {
    const auto rates = percent_of_trials(
        fmt::format("{} equal nodes at 3%", nodes),
        {.benchmarks = 2, .deviation = 0.03, .disturbed = 0}, kHistories,
        [&](SimulatedSuite& suite) {
          return trends::find_outliers(
                     suite.runs(nodes, [](std::size_t, std::size_t) { return 1; }), {})
                     .exit_code() == ExitCode::fails;
        });
    EXPECT_LE(std::ranges::max(rates), kFivePercent);
  }
}

}  // namespace
}  // namespace everyn::test
