#include "benchmarks/comparison.hpp"

#include <cmath>

#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

// A benchmark that never takes any time has most likely been optimised away.
bool has_time(const Benchmark& benchmark) {
  return benchmark.seconds.empty()
             ? benchmark.aggregates.mean > kZeroTime || benchmark.typical() > kZeroTime
             : std::ranges::max(benchmark.seconds) > kZeroTime;
}

void settle_untimed(Row& row) {
  if (row.after) {
    row.finding = Finding::added;
    row.note = "its baseline time is not a number";
  } else if (row.before > kZeroTime) {
    row.finding = Finding::vanished;
    row.note = "its new time is zero or not a number";
  } else {
    row.finding = Finding::skipped;
    row.note = "its time is zero or not a number";
  }
}

// The verdict rests on the other repetitions, so the reader must learn that there were more.
void mention_untimed(Row& row, const Benchmark& side, std::string_view side_name) {
  if (side.untimed == 0) return;
  row.add_note(
      fmt::format("the time is not a number in {} of the {} repetitions", side.untimed, side_name));
}

// One repetition that failed must not hide a slowdown that the others would show.
bool has_run(const Benchmark& benchmark) {
  return benchmark.typical() || (benchmark.failures.empty() && !benchmark.skipped);
}

std::string failure_note(const Benchmark& before, const Benchmark& after) {
  if (!after.failures.empty())
    return (before.failures.empty() ? "fails: " : "fails on both sides: ") + after.failures.back();
  return before.failures.empty() ? "" : "the baseline fails: " + before.failures.back();
}

Match match_one(const std::string& name, const Benchmark& before, const Benchmark& after,
                const Rules& rules) {
  const bool fails_more = after.failure_rate() > before.failure_rate();
  const bool ran_after = has_run(after) && !fails_more && (!after.skipped || before.skipped);
  Row row{.name = name, .before = before.typical(), .note = failure_note(before, after)};
  if (ran_after && has_time(after)) row.after = after.typical();
  if (row.before && row.after) row.change = *row.after / *row.before - 1;

  if (rules.ignores(name)) {
    row.finding = Finding::ignored;
  } else if (fails_more) {
    row.finding = Finding::failed;
    row.note = (before.failures.empty() ? "" : "fails more often: ") + after.failures.back();
  } else if (has_run(before) && ran_after) {
    if (row.change) {
      mention_untimed(row, before, "baseline's");
      mention_untimed(row, after, "new");
    } else {
      settle_untimed(row);
    }
    return {row, &before, &after};
  } else if (has_run(before)) {
    row.finding = Finding::vanished;
  } else {
    row.finding = ran_after ? Finding::added : Finding::skipped;
    row.always_fails = !ran_after && !after.failures.empty();
  }
  return {row};
}

Finding finding_for(Interval log_interval, double threshold) {
  if (log_interval.low > std::log1p(threshold)) return Finding::slower;
  if (!(log_interval.high <= std::log1p(threshold))) return Finding::inconclusive;
  return std::expm1(log_interval.high) < -threshold ? Finding::faster : Finding::same;
}

}  // namespace

void Row::add_note(std::string_view text) {
  if (!note.empty()) note += "; ";
  note += text;
}

bool Rules::ignores(const std::string& name) const {
  return std::ranges::any_of(ignored,
                             [&](const NamePattern& pattern) { return pattern.matches(name); });
}

std::size_t Comparison::count(Finding finding) const {
  return static_cast<std::size_t>(std::ranges::count(rows, finding, &Row::finding));
}

ExitCode Comparison::exit_code() const {
  if (has(Finding::failed)) return ExitCode::fails;
  if (context_blocks()) return ExitCode::incomplete;  // times from unlike set-ups decide nothing
  if (has(Finding::slower) || suite_is_slower()) return ExitCode::fails;
  const bool undecided = has(Finding::inconclusive) || missing_blocks() || failure_blocks();
  return undecided || passed() == 0 ? ExitCode::incomplete : ExitCode::holds;
}

std::vector<Match> match_benchmarks(const Results& before, const Results& after,
                                    const Rules& rules) {
  std::vector<Match> matches;
  if (const auto disagreement = sweep_disagreement(before, after)) {
    matches.push_back({Row{.name = "sweep", .finding = Finding::failed, .note = *disagreement}});
    return matches;
  }
  static const Benchmark absent{.name = "", .skipped = true};
  std::map<std::string_view, const Benchmark*> unmatched;
  for (const Benchmark& benchmark : after.benchmarks) unmatched[benchmark.name] = &benchmark;
  for (const Benchmark& benchmark : before.benchmarks) {
    const auto partner = unmatched.extract(benchmark.name);
    matches.push_back(
        match_one(benchmark.name, benchmark, partner ? *partner.mapped() : absent, rules));
  }
  for (const auto& [name, benchmark] : unmatched)
    matches.push_back(match_one(benchmark->name, absent, *benchmark, rules));
  return matches;
}

std::vector<std::string> context_differences(const Results& before, const Results& after,
                                             const std::vector<Match>& matches) {
  std::vector<std::string> differences = setting_differences(before, after);
  const auto redefined = std::ranges::find_if(matches, [](const Match& match) {
    return match.timed() && match.before->definition != match.after->definition;
  });
  if (redefined != matches.end()) {
    differences.push_back(fmt::format("threads, as in {}, are timed by {}, then by {}",
                                      quote(redefined->row.name), redefined->before->definition,
                                      redefined->after->definition));
  }
  for (const std::string& mixed : before.mixed_context)
    differences.push_back("among the baseline's files, " + mixed);
  for (const std::string& mixed : after.mixed_context)
    differences.push_back("among the new files, " + mixed);
  return differences;
}

double alpha_for_each(std::ptrdiff_t tests) {
  return kAlpha / static_cast<double>(std::max<std::ptrdiff_t>(tests, 1));
}

void judge(Row& row, const Evidence& evidence, const Rules& rules) {
  const std::size_t samples = std::min(evidence.before, evidence.after);
  row.evidence = evidence;
  if (!evidence.log_interval) {
    row.finding = Finding::inconclusive;
    row.samples_needed = std::max(evidence.least, samples + 1);
    return;
  }
  const auto [low, high] = *evidence.log_interval;
  row.interval = {std::expm1(low), std::expm1(high)};
  row.finding = finding_for({low, high}, rules.threshold);
  // More samples narrow neither a stated noise nor the spread that a single run may have.
  if (row.finding != Finding::inconclusive || evidence.widened_for_runs ||
      evidence.basis == Basis::noise || evidence.basis == Basis::history ||
      evidence.basis == Basis::instructions) {
    return;
  }
  // An interval narrows around the change with the square root of the number of samples, until
  // the end that lies beyond the threshold has reached it. A change that seems to lie on the
  // threshold is mostly an accident of few samples, so the estimate stops short of that.
  constexpr double kMostGrowth = 25;
  const double change = std::log1p(row.change.value_or(0));
  const double threshold = std::log1p(rules.threshold);
  const double narrowing = ((change <= threshold ? high : low) - change) / (threshold - change);
  const double growth = std::fmax(1, std::fmin(narrowing * narrowing, kMostGrowth));
  row.samples_needed = 1 + static_cast<std::size_t>(static_cast<double>(samples) * growth);
}

bool steadier_in_cpu_time(const Benchmark& before, const Benchmark& after) {
  if (std::min({before.seconds.size(), after.seconds.size(), before.cpu_seconds.size(),
                after.cpu_seconds.size()}) < 3)
    return false;
  // The CPU time of a benchmark that mostly waits is steady, and blind to what it measures.
  constexpr double kLeastBusy = 0.1;
  for (const Benchmark* side : {&before, &after}) {
    if (median(side->cpu_seconds) < kLeastBusy * median(side->seconds)) return false;
  }
  constexpr double kMuchLess = 0.7;  // which halves the samples needed
  return relative_spread(before.cpu_seconds) + relative_spread(after.cpu_seconds) <
         kMuchLess * (relative_spread(before.seconds) + relative_spread(after.seconds));
}

}  // namespace everyn::benchmarks
