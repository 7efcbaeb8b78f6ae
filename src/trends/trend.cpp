#include "trends/trend.hpp"

#include <cmath>

#include "trends/slowdown.hpp"

namespace everyn::trends {
namespace {

using benchmarks::Benchmark;

// Changes below this share of the threshold count towards the verdict, but are not listed.
constexpr double kLeastListed = 1.0 / 3;

// A track, and the last that the files say of it.
struct Seen {
  Track track;
  std::size_t run = 0;
  const Benchmark* benchmark = nullptr;
  std::size_t longest_absence = 0;  ///< In runs, before that one.
};

std::vector<Seen> gather(const RunHistory& history) {
  std::vector<Seen> all;
  std::map<std::string_view, std::size_t> places;
  for (std::size_t run = 0; run < history.runs.size(); ++run) {
    const std::size_t set_up = history.set_up_of[run];
    for (const Benchmark& benchmark : history.runs[run].results.benchmarks) {
      const auto [place, fresh] = places.try_emplace(benchmark.name, all.size());
      if (fresh) all.push_back({{benchmark.name}});
      Seen& seen = all[place->second];
      const auto seconds = benchmark.typical();
      if (!seconds && benchmark.failures.empty()) continue;
      if (seen.benchmark != nullptr)
        seen.longest_absence = std::max(seen.longest_absence, run - seen.run - 1);
      seen.run = run;
      seen.benchmark = &benchmark;
      if (!seconds) continue;
      std::vector<Stretch>& stretches = seen.track.stretches;
      auto stretch = std::ranges::find(stretches, set_up, &Stretch::set_up);
      if (stretch == stretches.end()) stretch = stretches.insert(stretch, {set_up});
      stretch->points.push_back({run, std::log(*seconds)});
    }
  }
  return all;
}

void fit_all(std::vector<Seen>& all, const benchmarks::Rules& rules) {
  std::vector<Stretch*> stretches;
  for (Seen& seen : all) {
    if (rules.ignores(seen.track.name)) seen.track.stretches.clear();
    // With the newest last.
    std::ranges::sort(seen.track.stretches, {},
                      [](const Stretch& stretch) { return stretch.points.back().run; });
    for (Stretch& stretch : seen.track.stretches) stretches.push_back(&stretch);
  }
  std::vector<Series> series;
  for (const Stretch* stretch : stretches)
    series.push_back(set_blips_apart(stretch->points, stretches.size()));
  const double correlation = shared_correlation(series);
  for (std::size_t i = 0; i < series.size(); ++i) {
    stretches[i]->fit = fit_levels(std::move(series[i]), correlation, series.size());
    join_at_bends(stretches[i]->fit);
  }
}

void judge(Seen& seen, const Trend& trend, double tallest_blip) {
  Track& track = seen.track;
  const std::vector<benchmarks::SavedRun>& runs = trend.history.runs;
  const std::string& file = runs[seen.run].file;
  const std::size_t absence = runs.size() - 1 - seen.run;
  if (trend.rules.ignores(track.name)) {
    track.course = Course::ignored;
  } else if (seen.benchmark == nullptr) {
    track.course = Course::gone;
    track.note = "it never has a time";
  } else if (const auto& failures = seen.benchmark->failures; absence > seen.longest_absence) {
    // hyperfine leaves out a command that fails, so a recent absence may be a failure too.
    const bool is_settled = seen.run < trend.since || (absence >= kFewestRuns && failures.empty());
    track.course = is_settled ? Course::gone : Course::inconclusive;
    track.note = fmt::format("last in {}{}", file, failures.empty() ? "" : ", where it failed");
  } else if (!failures.empty()) {
    track.course = track.stretches.empty() ? Course::inconclusive : Course::failed;
    track.note = fmt::format("it fails in {}: {}", file, failures.back());
  } else {
    judge_times(track, trend, tallest_blip);
  }
}

// It cannot be told which of them is wrong.
std::optional<std::string> disagreement_in(const RunHistory& history, std::size_t since) {
  std::map<benchmarks::Settings, const benchmarks::SavedRun*> first_of_job;
  for (const benchmarks::SavedRun& run : std::span(history.runs).subspan(since)) {
    if (!run.results.sweep) continue;
    const auto* first = first_of_job.try_emplace(run.results.sweep->job, &run).first->second;
    if (const auto disagreement = sweep_disagreement(first->results, run.results))
      return fmt::format("in {} and {}, {}", first->file, run.file, *disagreement);
  }
  return std::nullopt;
}

void list_changes(Track& track, const Trend& trend) {
  for (const Stretch& stretch : track.stretches) {
    for (const Change& change : changes_in(stretch.fit)) {
      const std::size_t end = change.kind == ChangeKind::step ? change.run : change.first_after;
      if (end > trend.since && std::abs(change.size) >= kLeastListed * trend.rules.threshold)
        track.changes.push_back(change);
    }
  }
  std::ranges::stable_sort(track.changes, {}, &Change::run);
}

}  // namespace

std::size_t Trend::count(Course course) const {
  return static_cast<std::size_t>(std::ranges::count(tracks, course, &Track::course));
}

ExitCode Trend::exit_code() const {
  if (count(Course::failed) + count(Course::slower) > 0) return ExitCode::fails;
  return count(Course::inconclusive) == 0 && count(Course::steady) > 0 ? ExitCode::holds
                                                                       : ExitCode::incomplete;
}

Trend find_trend(RunHistory history, const benchmarks::Rules& rules, std::size_t since) {
  Trend trend{std::move(history), rules, since};
  std::vector<Seen> all = gather(trend.history);
  fit_all(all, rules);
  double tallest_blip = 0;
  for (const Seen& seen : all) {
    for (const Stretch& stretch : seen.track.stretches)
      tallest_blip = std::max(tallest_blip, tallest_inner_blip(stretch.fit));
  }
  const auto disagreement = disagreement_in(trend.history, since);
  for (Seen& seen : all) {
    Track& track = seen.track;
    judge(seen, trend, tallest_blip);
    list_changes(track, trend);
    if (!track.stretches.empty()) {
      const Level& level = track.stretches.back().fit.levels.back();
      const std::vector<Point>& points = track.stretches.back().points;
      track.seconds =
          std::exp(points.size() < kFewestRuns ? points.back().value : level.at(level.last).size);
    }
    if (disagreement && track.name == "sweep" && track.course != Course::ignored) {
      track.course = Course::failed;
      track.note = *disagreement;
    }
    trend.tracks.push_back(std::move(track));
  }
  std::ranges::stable_sort(trend.tracks, {}, [](const Track& track) {
    return std::tuple{track.course, -track.slowdown.value_or(0), track.changes.empty()};
  });
  return trend;
}

}  // namespace everyn::trends
