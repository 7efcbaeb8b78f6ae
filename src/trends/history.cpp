#include "trends/history.hpp"

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::trends {
namespace {

using benchmarks::SavedRun;

// The name of a container, or of whichever node a queue gave, says nothing about the machine.
bool hosts_last(const std::vector<SavedRun>& runs) {
  std::set<std::string_view> hosts;
  std::size_t moves = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::string& host = runs[i].results.provenance.host;
    hosts.insert(host);
    if (i > 0 && host != runs[i - 1].results.provenance.host) ++moves;
  }
  return hosts.size() <= 3 || 5 * moves <= runs.size();
}

benchmarks::Settings settings_of(const benchmarks::Results& results, bool with_host) {
  benchmarks::Settings settings = results.context;
  // The code chooses everyn's kernel, so a slower one is a change like any other.
  settings.erase("kernel");
  if (results.sweep) settings.insert(results.sweep->job.begin(), results.sweep->job.end());
  const auto add = [&](const char* key, const std::string& value) {
    if (!value.empty()) settings[key] = value;
  };
  add("compiler", results.provenance.compiler);
  if (with_host) add("host", results.provenance.host);
  for (const benchmarks::Benchmark& benchmark : results.benchmarks)
    add("threads timed by", benchmark.definition);
  return settings;
}

void find_set_ups(RunHistory& history) {
  const bool with_host = hosts_last(history.runs);
  if (!with_host)
    history.notes.emplace_back("The host changes too often to count as part of the set-up.");
  for (std::size_t run = 0; run < history.runs.size(); ++run) {
    const benchmarks::Settings settings = settings_of(history.runs[run].results, with_host);
    auto known = std::ranges::find_if(history.set_ups, [&](const SetUp& set_up) {
      return benchmarks::setting_differences(set_up.settings, settings).empty();
    });
    if (known == history.set_ups.end()) known = history.set_ups.insert(known, {settings, run});
    known->settings.insert(settings.begin(), settings.end());
    known->last = run;
    history.set_up_of.push_back(static_cast<std::size_t>(known - history.set_ups.begin()));
    if (history.set_ups.size() > kMaxSetUps)
      throw BadInput("the files come from more than {} machines, builds or jobs", kMaxSetUps);
  }
}

}  // namespace

std::size_t RunHistory::find(const std::string& label) const {
  constexpr std::size_t kShortestCommit = 4;
  const auto first = [&](const auto& matches) {
    return static_cast<std::size_t>(std::ranges::find_if(runs, matches) - runs.begin());
  };
  std::size_t run = first([&, name = Path(label).filename()](const SavedRun& one) {
    return name == one.file || name == Path(one.file).stem();
  });
  if (run < runs.size()) return run;

  // Either may be the shorter form of the other.
  std::set<std::string> commits;
  for (const SavedRun& one : runs) {
    const std::string& commit = one.results.provenance.commit;
    const bool abbreviates = std::min(commit.size(), label.size()) >= kShortestCommit &&
                             (commit.starts_with(label) || label.starts_with(commit));
    if (abbreviates || (commit == label && !label.empty())) commits.insert(commit);
  }
  if (commits.contains(label)) commits = {label};
  if (commits.size() > 1)
    throw BadInput("--since {} fits {} commits; give more of it", quote(label), commits.size());
  run = first([&](const SavedRun& one) { return commits.contains(one.results.provenance.commit); });
  if (const auto date = read_date(label); date && by_date && run == runs.size())
    run = first([&](const SavedRun& one) { return one.results.provenance.date >= date; });
  if (run < runs.size()) return run;
  throw BadInput("--since {}: no run has that file name or commit, or is dated from then on",
                 quote(label));
}

RunHistory history_of(benchmarks::Folder folder) {
  RunHistory history{.runs = std::move(folder.runs), .notes = std::move(folder.notes)};
  const auto date = [](const SavedRun& run) { return run.results.provenance.date; };
  const auto dated = std::ranges::count_if(
      history.runs, [&](const SavedRun& run) { return date(run).has_value(); });
  history.by_date = dated == std::ssize(history.runs);
  if (history.by_date) {
    std::ranges::stable_sort(history.runs, {}, date);
  } else if (std::ranges::any_of(history.runs, [](const SavedRun& run) {
               return run.results.provenance.has_date;
             })) {
    history.notes.push_back(
        fmt::format("{} of the files have a date such as 2026-12-31, so all are taken in the "
                    "order of their names.",
                    dated == 0 ? "None" : fmt::format("Only {}", dated)));
  }
  find_set_ups(history);
  return history;
}

}  // namespace everyn::trends
