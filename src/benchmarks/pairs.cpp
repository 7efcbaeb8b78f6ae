// The gate on time: pairs of runs, judged after each pair.
#include <cmath>

#include "benchmarks/gate.hpp"
#include "benchmarks/loose_json.hpp"
#include "benchmarks/runner.hpp"
#include "text/text.hpp"

namespace everyn::benchmarks {
namespace {

// These tools run for a set time whatever they measure, so their own time would always be the same.
void refuse_self_timed(const Run& run, const std::string& command) {
  const auto has = [](const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
  };
  if (has(run.errors, "\nRun on (") || run.errors.starts_with("Run on (") ||
      has(run.output, " Iterations\n---") || has(run.output, " Iterations UserCounters") ||
      has(run.output, "name,iterations,real_time")) {
    throw BadInput("command {} is a Google Benchmark program; add --benchmark_format=json to it",
                   quote(command));
  }
  if (has(command, " --benchmark_")) {
    throw BadInput("command {} has options of Google Benchmark, but prints no results as JSON",
                   quote(command));
  }
  if (has(run.output, "median N/s") && has(run.output, " Signature "))
    throw BadInput("command {} runs everyn bench; add --json to it", quote(command));
  if (has(run.output, "Benchmark 1: ") && has(run.output, "  Time (")) {
    throw BadInput(
        "command {} runs hyperfine; end it with `--export-json r.json >/dev/null && cat r.json`, "
        "or time its command directly",
        quote(command));
  }
}

Results timed_whole(const Run& run, const std::string& command, const Rules& rules) {
  if (looks_like_json(run.output)) {
    throw BadInput(
        "the output of {} looks like JSON, but is not that of Google Benchmark, hyperfine or "
        "`everyn sweep --json`; to time the command itself, add >/dev/null to it",
        quote(command));
  }
  refuse_self_timed(run, command);
  Benchmark whole{"command"};
  if (run.cpu_time > Seconds::zero()) whole.cpu_seconds = {run.cpu_time.count()};
  whole.seconds = rules.cpu_time ? whole.cpu_seconds : std::vector{run.wall_time.count()};
  Results results;
  results.benchmarks.push_back(std::move(whole));
  results.notes.emplace_back("The commands print no JSON, so each was timed as a whole.");
  return results;
}

std::array<Results, 2> run_pair(const Runner& runner, const Commands& commands, const Rules& rules,
                                bool new_first) {
  const std::array<Contender, 2> contenders{Contender{commands.before, false},
                                            Contender{commands.after, true}};
  std::array<Results, 2> sides;
  std::array<bool, 2> printed{};
  for (const bool is_new : {new_first, !new_first}) {
    const std::size_t side = is_new ? 1 : 0;
    Run run = runner.run(contenders[side]);
    printed[side] = run.results.has_value();
    sides[side] =
        run.results ? std::move(*run.results) : timed_whole(run, contenders[side].command, rules);
  }
  if (printed[0] != printed[1]) {
    throw BadInput("command {} prints no results, but the other does",
                   quote(printed[0] ? commands.after : commands.before));
  }
  return sides;
}

// One benchmark through all the pairs.
struct Track {
  Row row;  ///< From the last pair, or from the one that settled it.
  Benchmark before{};
  Benchmark after{};
  std::vector<double> log_ratios{};
  std::string mishap{};  ///< The last note of any pair.
  bool settled = false;

  [[nodiscard]] bool tested() const { return !settled && !log_ratios.empty(); }

  // Only the new side's failure or absence settles it. A pair that lacks a time for another reason
  // is left out, and the next may have one.
  void add(const Match& match) {
    const Finding finding = match.row.finding;
    if (!settled || finding == Finding::failed) row = match.row;
    settled |=
        finding == Finding::failed || (finding == Finding::vanished && match.before == nullptr);
    if (!match.row.note.empty()) mishap = match.row.note;
    if (settled || !match.timed()) return;
    before.add_run(*match.before);
    after.add_run(*match.after);
    log_ratios.push_back(std::log(match.row.after.value_or(1) / match.row.before.value_or(1)));
  }
};

class Tracks {
 public:
  void add(const std::vector<Match>& matches) {
    for (const Match& match : matches) {
      const auto [place, fresh] = places_.try_emplace(match.row.name, tracks_.size());
      if (fresh) tracks_.emplace_back();
      tracks_[place->second].add(match);
    }
  }

  [[nodiscard]] std::vector<Row> rows(const Rules& rules) const {
    const double alpha = alpha_for_each(std::ranges::count_if(tracks_, &Track::tested));
    std::vector<Row> rows;
    for (const Track& track : tracks_) {
      if (!track.tested()) {
        rows.push_back(track.row);
        continue;
      }
      Row& row = rows.emplace_back(Row{.name = track.row.name,
                                       .before = track.before.typical(),
                                       .after = track.after.typical(),
                                       .change = std::expm1(median(track.log_ratios))});
      if (!track.mishap.empty()) row.note = "in some pairs, " + track.mishap;
      const std::size_t pairs = track.log_ratios.size();
      judge(row,
            {Basis::pairs, pairs, pairs, running_median_interval(track.log_ratios, alpha),
             pairs_needed(alpha)},
            rules);
      row.steadier_in_cpu_time = steadier_in_cpu_time(track.before, track.after);
    }
    return rows;
  }

 private:
  std::vector<Track> tracks_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace

Comparison run_pairs(const Commands& commands, const Rules& rules, const Deadline& deadline) {
  return run_gate(Mode::pairs, rules, deadline, [&](const Runner& runner, Comparison& comparison) {
    Tracks tracks;
    do {
      const auto [before, after] = run_pair(runner, commands, rules, comparison.pairs % 2 == 1);
      ++comparison.pairs;
      const std::vector<Match> matches = match_benchmarks(before, after, rules);
      tracks.add(matches);
      comparison.context_differences = context_differences(before, after, matches);
      comparison.notes = before.notes;
      comparison.rows = tracks.rows(rules);
    } while (comparison.has(Finding::inconclusive) && comparison.exit_code() != ExitCode::fails &&
             !comparison.context_blocks() && !deadline.reached());
  });
}

}  // namespace everyn::benchmarks
