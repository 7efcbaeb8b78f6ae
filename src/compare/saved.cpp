#include "compare/saved.hpp"

#include <cmath>

#include "compare/moments.hpp"

namespace everyn::compare {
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
    evidence.log_interval = shift_interval(logarithms(before.benchmark.seconds),
                                           logarithms(after.benchmark.seconds), alpha);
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

// A stated noise is a floor: it never narrows what the repetitions themselves show.
void allow_for_noise(Evidence& evidence, const Match& match, double noise) {
  const double centre = std::log(match.row.after.value_or(1) / match.row.before.value_or(1));
  const Interval stated{centre - std::log1p(noise), centre + std::log1p(noise)};
  const Interval seen = evidence.log_interval.value_or(all_log_ratios(*match.before, *match.after));
  if (!evidence.log_interval || stated.high - stated.low > seen.high - seen.low)
    evidence.basis = Basis::noise;
  evidence.log_interval = {std::min(stated.low, seen.low), std::max(stated.high, seen.high)};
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
    if (match.timed()) {
      Evidence evidence = measured(match.row, {*match.before, before.files > 1},
                                   {*match.after, after.files > 1}, alpha, least);
      if (rules.noise) allow_for_noise(evidence, match, *rules.noise);
      judge(match.row, evidence, rules);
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

}  // namespace everyn::compare
