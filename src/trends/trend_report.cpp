#include "trends/trend_report.hpp"

#include <cmath>

#include "benchmarks/cells.hpp"
#include "text/names.hpp"

namespace everyn::trends {
namespace {

using benchmarks::change_text;
using benchmarks::interval_text;
using benchmarks::percent_json;

struct Listed {
  const Track* track;
  Change change;
};

std::vector<Listed> largest_first(const Trend& trend) {
  std::vector<Listed> all;
  for (const Track& track : trend.tracks) {
    for (const Change& change : track.changes) all.push_back({&track, change});
  }
  std::ranges::stable_sort(all, {}, [](const Listed& one) {
    return std::pair{one.track->course != Course::slower, -one.change.size};
  });
  return all;
}

struct Commits {
  std::string before;
  std::string after;
};

std::optional<Commits> commits_around(const Change& change, const RunHistory& history) {
  // git describes a tree with changes so, but knows no commit of that name.
  const auto commit_of = [&](std::size_t run) {
    constexpr std::string_view kDirty = "-dirty";
    const std::string& name = history.runs[run].results.provenance.commit;
    return name.substr(0, name.size() - (name.ends_with(kDirty) ? kDirty.size() : 0));
  };
  Commits commits{commit_of(change.last_before), commit_of(change.first_after)};
  // git would take such a name for an option.
  const auto is_usable = [](const std::string& name) { return !name.empty() && name[0] != '-'; };
  return is_usable(commits.before) && is_usable(commits.after) ? std::optional{commits}
                                                               : std::nullopt;
}

std::string commits_text(const Change& change, const RunHistory& history) {
  const auto commits = commits_around(change, history);
  if (!commits) return "";
  if (commits->before == commits->after) return commits->before + " on both sides";
  return commits->before + ".." + commits->after;
}

std::string note_on(const Change& change, const RunHistory& history) {
  const auto& runs = history.runs;
  Words notes =
      setting_differences(runs[change.last_before].results, runs[change.first_after].results);
  if (change.kind == ChangeKind::drift) {
    notes.push_back("until " + runs[change.first_after].file);
  } else if (change.last_before + 1 < change.first_after) {
    notes.push_back(fmt::format("after {} and by {}", runs[change.last_before].file,
                                runs[change.first_after].file));
  }
  return joined(notes, "; ");
}

struct NewSetUp {
  std::string file;
  Words differences;
  std::optional<double> change;  ///< The median over the benchmarks that ran in both.
};

NewSetUp new_set_up(const Trend& trend, std::size_t index) {
  const RunHistory& history = trend.history;
  const SetUp& set_up = history.set_ups[index];
  const std::size_t earlier = history.set_up_of[set_up.first - 1];
  std::vector<double> jumps;
  for (const Track& track : trend.tracks) {
    const auto before = std::ranges::find(track.stretches, earlier, &Stretch::set_up);
    const auto after = std::ranges::find(track.stretches, index, &Stretch::set_up);
    if (before == track.stretches.end() || after == track.stretches.end()) continue;
    const Level* old = before->fit.levels.data();
    for (const Level& level : before->fit.levels) old = level.first < set_up.first ? &level : old;
    const Level& now = after->fit.levels.front();
    jumps.push_back(now.at(now.first).size - old->at(std::min(old->last, now.first)).size);
  }
  return {history.runs[set_up.first].file,
          benchmarks::setting_differences(history.set_ups[earlier].settings, set_up.settings),
          jumps.empty() ? std::nullopt : std::optional{std::expm1(benchmarks::median(jumps))}};
}

std::string headline_of(const Trend& trend) {
  const std::string threshold = fmt::format("{:g}%", 100 * trend.rules.threshold);
  if (trend.count(Course::failed) > 0) return "Regression: something that once worked fails.";
  if (trend.exit_code() == ExitCode::fails)
    return fmt::format("Regression: now slower than it once was, by more than {}.", threshold);
  if (trend.exit_code() == ExitCode::incomplete) return "No decision.";
  return fmt::format("No regression: nothing {}has settled more than {} above its best level.",
                     trend.count(Course::steady) < trend.tracks.size() ? "that was judged " : "",
                     threshold);
}

std::string counts_text(const Trend& trend) {
  const auto& runs = trend.history.runs;
  return fmt::format("{} in {}, {} to {} by {}: {}.", counted(trend.tracks.size(), "benchmark"),
                     counted(runs.size(), "run"), runs.front().file, runs.back().file,
                     trend.history.by_date ? "date" : "name",
                     benchmarks::verdict_counts<Course>(trend));
}

Words remarks_on(const Trend& trend) {
  const RunHistory& history = trend.history;
  const std::vector<Listed> changes = largest_first(trend);
  Words remarks;
  for (const auto& [track, change] : changes) {
    if (track->course != Course::slower || change.size <= 0 || change.kind != ChangeKind::step)
      continue;
    if (const auto commits = commits_around(change, history);
        commits && commits->before != commits->after) {
      remarks.push_back(fmt::format("To find the commit that slowed {}: git bisect start {} {}",
                                    quote(track->name), shell_word(commits->after),
                                    shell_word(commits->before)));
    }
    break;
  }
  std::size_t settled = 0;
  for (const auto& [track, change] : changes) {
    if (track->course == Course::slower && change.size > 0)
      settled = std::max(settled, change.first_after);
  }
  if (settled > 0)
    remarks.push_back("To accept the slowdown, add --since " +
                      shell_word(history.runs[settled].file));
  if (trend.since > 0)
    remarks.push_back(
        fmt::format("What came before {} is accepted.", history.runs[trend.since].file));
  if (history.set_ups.size() > 1)
    remarks.emplace_back(
        "Times are compared only within a set-up, so a jump between two does not count.");
  if (trend.rules.cpu_time)
    remarks.emplace_back("The times are CPU times, where the benchmark allows it.");
  return remarks + history.notes;
}

}  // namespace

Bulletin bulletin_of(const Trend& trend) {
  const RunHistory& history = trend.history;
  TextTable tracks{{"benchmark", "now", "against its best", "interval", "verdict", ""}};
  for (const Track& track : trend.tracks) {
    if (track.course == Course::steady && track.changes.empty() && track.note.empty()) continue;
    tracks.push_back({track.name, benchmarks::time_text(track.seconds), change_text(track.slowdown),
                      interval_text(track.interval), std::string(name_of(track.course)),
                      track.note});
  }
  TextTable changes{{"benchmark", "kind", "change", "interval", "first run", "commits", ""}};
  for (const auto& [track, change] : largest_first(trend)) {
    changes.push_back({track->name, std::string(name_of(change.kind)), change_text(change.size),
                       interval_text(change.interval), history.runs[change.run].file,
                       commits_text(change, history), note_on(change, history)});
  }
  TextTable set_ups{{"first run", "median change", "what differs"}};
  for (std::size_t index = 1; index < history.set_ups.size(); ++index) {
    const auto [file, differences, change] = new_set_up(trend, index);
    set_ups.push_back({file, change_text(change), joined(differences, "; ")});
  }
  return {trend.exit_code(),
          headline_of(trend),
          {counts_text(trend)},
          {{"Benchmarks of note", tracks, "benchmark"},
           {"Changes", changes, "change"},
           {"New set-ups", set_ups, "set-up"}},
          remarks_on(trend)};
}

std::string json_of(const Trend& trend) {
  const RunHistory& history = trend.history;
  Json changes = Json::array();
  for (const auto& [track, change] : largest_first(trend)) {
    const auto commits = commits_around(change, history);
    changes.push_back({{"benchmark", track->name},
                       {"kind", name_of(change.kind)},
                       {"percent", percent_json(change.size)},
                       {"interval_percent", percent_json(change.interval)},
                       {"file", history.runs[change.run].file},
                       {"between", Words{history.runs[change.last_before].file,
                                         history.runs[change.first_after].file}},
                       {"commits", commits ? Json(Words{commits->before, commits->after}) : Json()},
                       {"note", note_on(change, history)}});
  }
  Json set_ups = Json::array();
  for (std::size_t index = 1; index < history.set_ups.size(); ++index) {
    const auto [file, differences, change] = new_set_up(trend, index);
    set_ups.push_back(
        {{"file", file}, {"differences", differences}, {"percent", percent_json(change)}});
  }
  Json tracks = Json::array();
  for (const Track& track : trend.tracks) {
    tracks.push_back({{"name", track.name},
                      {"verdict", name_of(track.course)},
                      {"seconds", benchmarks::time_json(track.seconds)},
                      {"percent", percent_json(track.slowdown)},
                      {"interval_percent", percent_json(track.interval)},
                      {"note", track.note}});
  }
  return json_document({{"schema", kJsonSchema},
                        {"method", "trend"},
                        {"verdict", benchmarks::verdict_name(trend.exit_code())},
                        {"threshold_percent", percent_json(trend.rules.threshold)},
                        {"runs", decimal(history.runs.size())},
                        {"order", history.by_date ? "date" : "name"},
                        {"changes", changes},
                        {"set_ups", set_ups},
                        {"benchmarks", tracks},
                        {"notes", remarks_on(trend)}});
}

}  // namespace everyn::trends
