#include "compare/comparison.hpp"

#include <cmath>
#include <numeric>

#include "text/text.hpp"

namespace everyn::compare {
namespace {

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

std::optional<double> typical(const Benchmark& benchmark) {
  return benchmark.seconds.empty() ? benchmark.aggregate_median : median(benchmark.seconds);
}

Match match_one(const Benchmark* before, const Benchmark* after) {
  const auto ran = [](const Benchmark* b) { return b != nullptr && !b->failure && !b->skipped; };
  Row row{.name = (before != nullptr ? before : after)->name};
  if (ran(before)) row.before = typical(*before);
  if (ran(after)) row.after = typical(*after);
  if (ran(before) && ran(after)) return {row, before, after};

  if (after != nullptr && after->failure) {
    const bool failed_before = before != nullptr && before->failure;
    row.finding = failed_before ? Finding::skipped : Finding::failed;
    row.note = (failed_before ? "fails on both sides: " : "") + *after->failure;
  } else if (ran(before)) {
    row.finding = Finding::vanished;
  } else {
    row.finding = ran(after) ? Finding::added : Finding::skipped;
  }
  return {row};
}

}  // namespace

bool Comparison::has(Finding finding) const {
  return std::ranges::count(rows, finding, &Row::finding) > 0;
}

ExitCode Comparison::exit_code() const {
  if (has(Finding::failed)) return ExitCode::fails;
  if (context_blocks()) return ExitCode::incomplete;  // times from unlike set-ups decide nothing
  if (has(Finding::slower)) return ExitCode::fails;
  const bool compared_any = has(Finding::same) || has(Finding::faster);
  const bool undecided =
      has(Finding::inconclusive) || (has(Finding::vanished) && !rules.allow_missing);
  return undecided || !compared_any ? ExitCode::incomplete : ExitCode::holds;
}

std::vector<Match> match_benchmarks(const Results& before, const Results& after) {
  std::map<std::string_view, const Benchmark*> unmatched;
  for (const Benchmark& benchmark : after.benchmarks) unmatched[benchmark.name] = &benchmark;
  std::vector<Match> matches;
  for (const Benchmark& benchmark : before.benchmarks) {
    const auto partner = unmatched.extract(benchmark.name);
    matches.push_back(match_one(&benchmark, partner ? partner.mapped() : nullptr));
  }
  for (const auto& [name, benchmark] : unmatched) matches.push_back(match_one(nullptr, benchmark));
  if (before.sweep_identity && after.sweep_identity &&
      before.sweep_identity != after.sweep_identity) {
    matches = {{{.name = "sweep",
                 .finding = Finding::failed,
                 .note = fmt::format("the results differ: {}, then {}", *before.sweep_identity,
                                     *after.sweep_identity)}}};
  }
  return matches;
}

std::vector<std::string> context_differences(const Results& before, const Results& after) {
  std::vector<std::string> differences;
  for (const auto& [key, value] : before.context) {
    const auto other = after.context.find(key);
    if (other == after.context.end() || other->second == value) continue;
    differences.push_back(
        key == "caches" ? "the CPU's caches"
                        : fmt::format("{} {}, then {}", key, quote(value), quote(other->second)));
  }
  return differences;
}

void judge(Row& row, std::optional<Interval> log_interval, std::size_t samples, std::size_t least,
           const Rules& rules) {
  row.finding = Finding::inconclusive;
  row.samples_needed.reset();
  if (!log_interval || !row.change) {
    row.samples_needed = std::max(least, samples + 1);
    return;
  }
  const Interval interval{std::expm1(log_interval->low), std::expm1(log_interval->high)};
  row.interval = interval;
  if (interval.low > rules.threshold) {
    row.finding = Finding::slower;
  } else if (interval.high <= rules.threshold) {
    row.finding = interval.high < -rules.threshold ? Finding::faster : Finding::same;
  } else {
    // An interval narrows with the square root of the number of samples.
    const double narrowing = (interval.high - interval.low) / 2 /
                             std::abs(std::midpoint(interval.low, interval.high) - rules.threshold);
    row.samples_needed = 1 + static_cast<std::size_t>(std::min(
                                 static_cast<double>(samples) * narrowing * narrowing, 1e6));
  }
}

Comparison compare_results(const Results& before, const Results& after, const Rules& rules) {
  Comparison comparison{.rules = rules, .context_differences = context_differences(before, after)};
  std::vector<Match> matches = match_benchmarks(before, after);
  const auto tested =
      std::ranges::count_if(matches, [](const Match& match) { return match.before != nullptr; });
  const double alpha =
      kAlpha / static_cast<double>(std::max<std::ptrdiff_t>(tested, 1));  // Bonferroni
  const std::size_t least = samples_needed(alpha);
  for (auto& [row, old_side, new_side] : matches) {
    if (old_side != nullptr) {
      if (row.before && row.after) row.change = *row.after / *row.before - 1;
      const std::size_t samples = std::min(old_side->seconds.size(), new_side->seconds.size());
      judge(row,
            shift_interval(logarithms(old_side->seconds), logarithms(new_side->seconds), alpha),
            samples, least, rules);
      if (samples == 0) row.note = "no single repetition has a time";
    }
    comparison.rows.push_back(std::move(row));
  }
  return comparison;
}

}  // namespace everyn::compare
