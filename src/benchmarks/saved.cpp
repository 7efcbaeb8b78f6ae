#include "benchmarks/saved.hpp"

#include <cmath>
#include <numeric>

#include "benchmarks/moments.hpp"
#include "benchmarks/run_noise.hpp"

namespace everyn::benchmarks {
namespace {

// One benchmark on one side.
struct Side {
  const Benchmark& benchmark;
  bool is_folder;

  [[nodiscard]] bool only_aggregates() const { return benchmark.seconds.empty(); }

  [[nodiscard]] std::optional<Moments> moments() const {
    if (benchmark.seconds.size() > 1) return moments_of(benchmark.seconds);
    const Aggregates& kept = benchmark.aggregates;
    if (!only_aggregates() || !kept.mean || !kept.deviation) return std::nullopt;
    return Moments{*kept.mean, *kept.deviation, kept.count};
  }

  [[nodiscard]] std::size_t samples() const {
    const auto known = moments();
    return known ? known->count : 1;
  }
};

Moments in_logarithms(const Moments& moments) {
  return {std::log(moments.mean), moments.deviation / moments.mean, moments.count};
}

// Where the interval is one for the means, the row shows those.
void show_means(Row& row, const Moments& before, const Moments& after) {
  row.before = before.mean;
  row.after = after.mean;
  row.change = after.mean / before.mean - 1;
}

// Where the times fall into groups, a median can leap from one to another while little has changed,
// and the shift stays at zero while a group grows. The means show how much it has.
void measure_shift(Evidence& evidence, Row& row, const Side& before, const Side& after,
                   double alpha) {
  auto [size, interval] = shift_between(logarithms(before.benchmark.seconds),
                                        logarithms(after.benchmark.seconds), alpha);
  const double of_medians = std::log1p(row.change.value_or(0));
  constexpr double kTooSmallToShow = 0.01;
  if (interval && (of_medians < interval->low - kTooSmallToShow ||
                   of_medians > interval->high + kTooSmallToShow)) {
    const auto mean = [](const Side& side) {
      const std::vector<double>& times = side.benchmark.seconds;
      return std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
    };
    const double of_means = std::log(mean(after) / mean(before));
    interval = {std::min(interval->low, of_means), std::max(interval->high, of_means)};
    row.add_note("the times fall into groups, so their medians mislead");
  }
  evidence.log_interval = interval;
  row.change = std::expm1(size);
}

// The file is one run however many repetitions it has, so only the folder can show the noise.
void measure_against_history(Evidence& evidence, Row& row, const Side& before, const Side& after,
                             double alpha) {
  const Side& folder = before.is_folder ? before : after;
  const Side& file = before.is_folder ? after : before;
  (before.is_folder ? evidence.after : evidence.before) = 1;
  const auto history = folder.moments();
  auto run = file.moments();
  // A lone repetition is judged only by enough of its like, as medians vary less than it does.
  if (!run && !folder.benchmark.holds_medians && folder.samples() >= evidence.least)
    run = Moments{file.benchmark.typical().value_or(1), 0, 1};
  if (!history || !run) return;
  evidence.basis = Basis::history;
  show_means(row, before.is_folder ? *history : *run, before.is_folder ? *run : *history);
  const Interval shift = shift_from_history(in_logarithms(*history), in_logarithms(*run), alpha);
  evidence.log_interval = before.is_folder ? shift : Interval{-shift.high, -shift.low};
}

Evidence measured(Row& row, const Side& before, const Side& after, double alpha,
                  std::size_t least) {
  Evidence evidence{
      .basis = before.is_folder || after.is_folder ? Basis::files : Basis::repetitions,
      .before = before.samples(),
      .after = after.samples(),
      .least = least};
  const auto old_side = before.moments();
  const auto new_side = after.moments();
  if (before.is_folder != after.is_folder) {
    measure_against_history(evidence, row, before, after, alpha);
  } else if (!before.only_aggregates() && !after.only_aggregates()) {
    measure_shift(evidence, row, before, after, alpha);
  } else if (old_side && new_side) {
    evidence.basis = Basis::aggregates;
    show_means(row, *old_side, *new_side);
    evidence.log_interval = log_ratio_interval(*old_side, *new_side, alpha);
  }
  return evidence;
}

// The ratios of any new repetition to any old one. Of aggregates, those within one deviation.
Interval all_log_ratios(const Benchmark& before, const Benchmark& after) {
  const auto extremes = [](const Benchmark& benchmark) {
    if (!benchmark.seconds.empty())
      return Interval{std::ranges::min(benchmark.seconds), std::ranges::max(benchmark.seconds)};
    const double middle = benchmark.typical().value_or(1);
    const double reach = 1 + benchmark.aggregates.deviation.value_or(0) / middle;
    return Interval{middle / reach, middle * reach};
  };
  return {std::log(extremes(after).low / extremes(before).high),
          std::log(extremes(after).high / extremes(before).low)};
}

// From a time to zero, 1 + change rounds to 0.
double log_change(const Row& row) {
  return std::max(std::log1p(row.change.value_or(0)), std::log(kZeroTime));
}

// Noise is a floor: it never narrows what the repetitions themselves show. True if it is the wider.
bool allow_for(double reach, Evidence& evidence, const Match& match) {
  const double centre = log_change(match.row);
  const Interval seen = evidence.log_interval.value_or(all_log_ratios(*match.before, *match.after));
  const bool is_wider = !evidence.log_interval || 2 * reach > seen.high - seen.low;
  evidence.log_interval = {std::min(centre - reach, seen.low), std::max(centre + reach, seen.high)};
  return is_wider;
}

void allow_for_two_runs(std::vector<Match>& matches, Comparison& comparison) {
  const Rules& rules = comparison.rules;
  std::vector<double> changes;
  for (const Match& match : matches) {
    if (match.row.evidence) changes.push_back(log_change(match.row));
  }
  const RunNoise noise(changes, rules.noise.has_value());
  bool is_used = false;
  for (Match& match : matches) {
    std::optional<Evidence>& evidence = match.row.evidence;
    if (!evidence || !(evidence->log_interval || noise.is_measured())) continue;
    const double change = log_change(match.row);
    const bool shows_own_noise = evidence->log_interval.has_value();
    evidence->widened_for_runs = allow_for(noise.reach(change), *evidence, match);
    if (auto& interval = evidence->log_interval; interval && !shows_own_noise && change > 0)
      interval->low = std::min(interval->low, change - noise.reach_without_repetitions(change));
    is_used = true;
  }
  if (is_used && !noise.explanation().empty()) comparison.notes.push_back(noise.explanation());
  if (!noise.is_measured()) return;
  const double change = noise.suite_change();
  const double reach = std::max(noise.suite_reach(), std::log1p(rules.noise.value_or(0)));
  comparison.suite = Row{.name = "the median benchmark", .change = std::expm1(change)};
  judge(*comparison.suite,
        {.before = 1,
         .after = 1,
         .log_interval = Interval{change - reach, change + reach},
         .widened_for_runs = true},
        rules);
}

}  // namespace

Comparison compare_results(const Results& before, const Results& after, const Rules& rules) {
  std::vector<Match> matches = match_benchmarks(before, after, rules);
  Comparison comparison;
  comparison.rules = rules;
  comparison.context_differences = context_differences(before, after, matches);
  comparison.notes = before.notes;
  comparison.notes.insert(comparison.notes.end(), after.notes.begin(), after.notes.end());
  const double alpha = alpha_for_each(std::ranges::count_if(matches, &Match::timed));
  const std::size_t least = samples_needed(alpha);
  for (Match& match : matches) {
    if (!match.timed()) continue;
    match.row.evidence = measured(match.row, {*match.before, before.files > 1},
                                  {*match.after, after.files > 1}, alpha, least);
  }
  if (before.files == 1 && after.files == 1) allow_for_two_runs(matches, comparison);
  for (Match& match : matches) {
    if (std::optional<Evidence> evidence = match.row.evidence) {
      if (rules.noise && allow_for(std::log1p(*rules.noise), *evidence, match))
        evidence->basis = Basis::noise;
      if (evidence->log_interval && match.after->within_a_tick_of(match.row.before.value_or(0)))
        evidence->log_interval->low = std::min(evidence->log_interval->low, 0.0);
      judge(match.row, *evidence, rules);
      if (const std::size_t timed = match.after->seconds.size();
          after.files > 1 && timed < after.files) {
        match.row.add_note(fmt::format("only {} of the {} new files time it", timed, after.files));
      }
      match.row.steadier_in_cpu_time = steadier_in_cpu_time(*match.before, *match.after);
    }
    comparison.rows.push_back(std::move(match.row));
  }
  return comparison;
}

}  // namespace everyn::benchmarks
