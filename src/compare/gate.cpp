#include "compare/gate.hpp"

#include <cmath>
#include <fstream>

#include "base/stop.hpp"
#include "process/child.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::compare {
namespace {

// The new command breaks where the baseline works. That is a finding and not bad input.
class NewlyBroken : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Bench {
 public:
  Bench(const Rules& rules, const Deadline& deadline) : rules_(rules), deadline_(deadline) {}

  [[nodiscard]] const Path& folder() const { return folder_.path(); }

  /// With `wrapper`, the command need not print results. Throws Abandoned when the time is up.
  [[nodiscard]] Results run(const std::string& command, bool is_new,
                            std::vector<std::string> wrapper = {}) const {
    const bool results_optional = !wrapper.empty();
    std::ranges::copy(process::shell_command(command), std::back_inserter(wrapper));
    const process::Captured result = process::capture(wrapper, folder_, deadline_.left());
    if (!result.ending && deadline_.reached()) throw Abandoned();
    if (!result.ending)
      throw BadInput("command {} prints more than {} bytes", quote(command),
                     grouped(kMaxResultBytes));
    // A sweep that finds a mismatch exits 1, and a benchmark may too, but they say so in their
    // JSON.
    if (result.ending->clean() || trimmed(result.output).ends_with('}')) {
      if (results_optional && !trimmed(result.output).starts_with('{')) return {};
      Results results =
          read_results(result.output, "the output of " + quote(command), rules_.cpu_time);
      if (result.ending->clean() || std::ranges::any_of(results.benchmarks, [](const Benchmark& b) {
            return b.failure.has_value();
          }))
        return results;
    }
    const std::string message = fmt::format("command {} ended with {}: {}", quote(command),
                                            result.ending->text(), quote(trimmed(result.errors)));
    if (is_new && !result.ending->not_runnable()) throw NewlyBroken(message);
    throw BadInput("{}", message);
  }

 private:
  process::ScratchFolder folder_;
  process::OrphanKeeper orphans_{folder_};
  const Rules& rules_;
  const Deadline& deadline_;
};

struct Track {
  Row row;
  std::vector<double> before{};
  std::vector<double> after{};
  std::vector<double> log_ratios{};
  bool settled = false;
};

void add_pair(std::vector<Track>& tracks, const Results& before, const Results& after) {
  for (const Match& match : match_benchmarks(before, after)) {
    auto track =
        std::ranges::find(tracks, match.row.name, [](const Track& t) { return t.row.name; });
    if (track == tracks.end()) track = tracks.insert(track, {match.row});
    if (match.before == nullptr) {
      *track = {.row = match.row, .settled = true};
    } else if (match.row.before && match.row.after) {
      track->before.push_back(*match.row.before);
      track->after.push_back(*match.row.after);
      track->log_ratios.push_back(std::log(*match.row.after / *match.row.before));
    }
  }
}

std::vector<Row> judged_rows(const std::vector<Track>& tracks, const Rules& rules) {
  const double alpha = kAlpha / static_cast<double>(std::max<std::ptrdiff_t>(
                                    std::ranges::count(tracks, false, &Track::settled), 1));
  std::vector<Row> rows;
  for (const Track& track : tracks) {
    Row& row = rows.emplace_back(track.row);
    if (track.settled || track.log_ratios.empty()) continue;
    row.before = median(track.before);
    row.after = median(track.after);
    row.change = std::expm1(median(track.log_ratios));
    judge(row, running_median_interval(track.log_ratios, alpha), track.log_ratios.size(),
          pairs_needed(alpha), rules);
  }
  return rows;
}

struct Counted {
  Results results;
  double instructions = 0;
};

Counted count_one(const Bench& bench, const std::string& command, bool is_new) {
  const process::ScratchFolder counts(bench.folder());
  Counted counted{
      bench.run(command, is_new,
                {"valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes",
                 "--cachegrind-out-file=" + (counts.path() / "%p").string()})};
  constexpr std::string_view kSummary = "summary:";
  for (const auto& entry : std::filesystem::directory_iterator(counts.path())) {
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with(kSummary))
        counted.instructions +=
            static_cast<double>(read_decimal(trimmed(line.substr(kSummary.size()))).value_or(0));
    }
  }
  if (counted.instructions == 0)
    throw RunError("Valgrind counted no instructions for {}", quote(command));
  return counted;
}

std::vector<Row> instruction_rows(const Counted& before, const Counted& after, const Rules& rules) {
  std::vector<Row> rows;
  for (const Match& match : match_benchmarks(before.results, after.results)) {
    if (match.before == nullptr) {
      rows.push_back(
          {.name = match.row.name, .finding = match.row.finding, .note = match.row.note});
    } else if (match.before->iterations != match.after->iterations) {
      throw BadInput(
          "--instructions: {} ran {} and then {} iterations; fix their number with ->Iterations(n)",
          quote(match.row.name), match.before->iterations, match.after->iterations);
    }
  }
  const double ratio = after.instructions / before.instructions;
  Row& row = rows.emplace_back(Row{.name = "instructions",
                                   .before = before.instructions,
                                   .after = after.instructions,
                                   .change = ratio - 1});
  judge(row, Interval{std::log(ratio), std::log(ratio)}, 1, 1, rules);
  return rows;
}

template <class Measure>
Comparison gate(Mode mode, const Rules& rules, const Deadline& deadline, Measure measure) {
  Comparison comparison{.rules = rules, .mode = mode};
  try {
    measure(Bench(rules, deadline), comparison);
  } catch (const NewlyBroken& broken) {
    comparison.rows.push_back(
        {.name = "command", .finding = Finding::failed, .note = broken.what()});
  } catch (const Abandoned&) {
    if (comparison.rows.empty())
      comparison.rows.push_back({.name = "command", .note = "stopped before both had run once"});
  }
  comparison.seconds = deadline.elapsed();
  return comparison;
}

}  // namespace

Comparison run_pairs(const Commands& commands, const Rules& rules, const Deadline& deadline) {
  return gate(Mode::pairs, rules, deadline, [&](const Bench& bench, Comparison& comparison) {
    std::vector<Track> tracks;
    do {
      std::array<Results, 2> sides;
      for (const std::size_t side : {comparison.pairs % 2, 1 - comparison.pairs % 2}) {
        sides[side] = bench.run(side == 1 ? commands.after : commands.before, side == 1);
      }
      ++comparison.pairs;
      add_pair(tracks, sides[0], sides[1]);
      comparison.context_differences = context_differences(sides[0], sides[1]);
      comparison.rows = judged_rows(tracks, rules);
    } while (comparison.has(Finding::inconclusive) && comparison.exit_code() != ExitCode::fails &&
             !comparison.context_blocks() && !deadline.reached());
  });
}

Comparison count_instructions(const Commands& commands, const Rules& rules,
                              const Deadline& deadline) {
  if (!process::capture({"valgrind", "--version"}, process::ScratchFolder(), Seconds(60)).clean()) {
    throw BadInput(
        "--instructions needs Valgrind, which was not found; install it, or leave the option out");
  }
  return gate(Mode::instructions, rules, deadline, [&](const Bench& bench, Comparison& comparison) {
    const Counted before = count_one(bench, commands.before, false);
    const Counted after = count_one(bench, commands.after, true);
    comparison.pairs = 1;
    comparison.context_differences = context_differences(before.results, after.results);
    comparison.rows = instruction_rows(before, after, rules);
  });
}

}  // namespace everyn::compare
