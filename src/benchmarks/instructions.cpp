// The gate on instructions, which is sound only if each command does a fixed amount of work.
#include <cmath>

#include "benchmarks/callgrind.hpp"
#include "benchmarks/gate.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

constexpr std::string_view kFixTheWork =
    "fix the amount of work, as ->Iterations(n) does in Google Benchmark";

void require_equal_iterations(const std::vector<Match>& matches) {
  for (const Match& match : matches) {
    if (match.before != nullptr && match.before->iterations != match.after->iterations) {
      throw BadInput("--instructions: {} ran {} and then {} iterations; {}", quote(match.row.name),
                     match.before->iterations, match.after->iterations, kFixTheWork);
    }
  }
}

// A benchmark that runs until its time is up executes as many instructions however slow its code
// is. It gives itself away by executing fewer when all is slowed down.
Interval range_of_counts(const Runner& runner, const Contender& contender, const Counted& first) {
  constexpr double kMostDrift = 1.25;
  if (!first.read_the_clock) return {first.instructions, first.instructions};
  // A sweep's digest shows that its work is fixed, though the clock still moves its count a little.
  const Pace pace = first.results.sweep ? Pace::normal : Pace::slowed;
  const double again = count_with_callgrind(runner, contender, pace).instructions;
  const Interval range{std::min(first.instructions, again), std::max(first.instructions, again)};
  if (range.high > kMostDrift * range.low) {
    throw BadInput(
        "--instructions: the work of {} depends on the clock: it took {} and then {} instructions; "
        "{}",
        quote(contender.command), grouped(static_cast<Count>(first.instructions)),
        grouped(static_cast<Count>(again)), kFixTheWork);
  }
  return range;
}

void compare_counts(const Runner& runner, const Commands& commands, Comparison& comparison) {
  const Contender old_side{commands.before, false};
  const Contender new_side{commands.after, true};
  const Counted before = count_with_callgrind(runner, old_side, Pace::normal);
  const Counted after = count_with_callgrind(runner, new_side, Pace::normal);
  const std::vector<Match> matches =
      match_benchmarks(before.results, after.results, comparison.rules);
  comparison.context_differences = setting_differences(before.results, after.results);
  require_equal_iterations(matches);
  std::vector<Row> rows;
  for (const Match& match : matches) {
    if (match.before == nullptr)
      rows.push_back(
          {.name = match.row.name, .finding = match.row.finding, .note = match.row.note});
  }
  // A failure, or another job, settles the matter whatever the counts are.
  if (!comparison.context_blocks() &&
      std::ranges::count(rows, Finding::failed, &Row::finding) == 0) {
    const Interval old_range = range_of_counts(runner, old_side, before);
    const Interval new_range = range_of_counts(runner, new_side, after);
    Row& row = rows.emplace_back(Row{.name = "instructions",
                                     .before = before.instructions,
                                     .after = after.instructions,
                                     .change = after.instructions / before.instructions - 1});
    const Interval ratios{std::log(new_range.low / old_range.high),
                          std::log(new_range.high / old_range.low)};
    judge(row, {Basis::instructions, 1, 1, ratios}, comparison.rules);
  }
  comparison.pairs = 1;
  comparison.rows = std::move(rows);
}

}  // namespace

Comparison count_instructions(const Commands& commands, const Rules& rules,
                              const Deadline& deadline) {
  if (!process::capture({{"valgrind", "--version"}}, process::ScratchFolder(), Seconds(60))
           .clean()) {
    throw BadInput(
        "--instructions needs Valgrind, which was not found; install it, or leave the option out");
  }
  return run_gate(Mode::instructions, rules, deadline,
                  [&](const Runner& runner, Comparison& comparison) {
                    compare_counts(runner, commands, comparison);
                  });
}

}  // namespace everyn::benchmarks
