// The commands that act on a campaign while it runs: --status and --wait, which write nothing, and
// --cancel. Slurm says what runs and what waits; only the ledgers say what is done.
#include <ranges>
#include <thread>

#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "os/signals.hpp"
#include "report/json_report.hpp"
#include "report/text_report.hpp"
#include "slurm/commands.hpp"
#include "slurm/results.hpp"
#include "text/json.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

struct TaskStates {
  RangeSet done;
  RangeSet running;
  RangeSet queued;
  RangeSet failed;
};

TaskStates task_states(const Campaign& campaign, const Results& results,
                       const std::vector<QueueEntry>& queue) {
  const bool plain = campaign.round.kind == RoundKind::shards;
  const RangeSet all = plain ? RangeSet({1, campaign.shards}) : campaign.submitted_tasks();
  TaskStates states;
  states.done =
      plain ? all.without(results.unfinished_shards) : campaign.tasks_with(Outcome::finished);
  for (const QueueEntry& entry : queue) {
    // Of a submission that broke off, it is not known which tasks a job has.
    const RangeSet& tasks = entry.tasks.empty() && campaign.lacks_merge_job() ? all : entry.tasks;
    const bool runs = entry.state == "RUNNING" || entry.state == "COMPLETING";
    (runs ? states.running : states.queued).add(tasks.without(states.done));
  }
  // The merge job is about to submit these again.
  if (!queue.empty())
    states.queued.add(campaign.tasks_with(Outcome::handed_on).without(states.running));
  states.failed = all.without(states.done).without(states.running).without(states.queued);
  return states;
}

std::string count_and_list(const RangeSet& tasks) {
  constexpr std::size_t kLongest = 60;
  if (tasks.empty()) return "0";
  std::string list = array_text(tasks);
  if (list.size() > kLongest) list = list.substr(0, list.rfind(',', kLongest)) + ",...";
  return fmt::format("{} ({})", grouped(tasks.count()), list);
}

void add_pace(TextTable& rows, const Results& results, const History& history, bool running) {
  const double rate = running ? history.running_per_second : 0;
  if (!(rate > 0)) {
    rows.push_back({"time left", "not known until a running task has saved"});
    return;
  }
  // The slowest shard may take longer than the joint rate suggests.
  const Seconds left = history.time_left.value_or(Seconds::zero()) +
                       Seconds(static_cast<double>(results.recheck_left) / rate);
  rows.push_back({"rate", fmt::format("{} N/s together", rate_text(rate))});
  rows.push_back({"time left", fmt::format("about {} at that rate", duration_text(left))});
}

void add_findings(TextTable& rows, const Campaign& campaign, const Results& results,
                  const History& history) {
  const Extent& extent = results.summary.extent;
  rows.push_back({"checked", fmt::format("{} of {} ({})", grouped(extent.checked),
                                         counted(extent.asked(), "value"),
                                         share_text(extent.checked, extent.asked()))});
  rows.push_back({"mismatches", grouped(results.summary.failures.count)});
  if (campaign.recheck) {
    const Count left = results.recheck_left;
    rows.push_back(
        {"re-check", fmt::format("{}: {}", printable(campaign.recheck->share),
                                 left == 0 ? "done" : counted(left, "value") + " to go")});
  }
  if (const auto open = std::ranges::count(history.disputes, false, &Dispute::settled); open > 0)
    rows.push_back({"open disputes", grouped(static_cast<Count>(open))});
  Words distrusted;
  for (const HostSummary& host : history.hosts) {
    if (host.outvoted || host.dropped) distrusted.push_back(host.work.host);
  }
  if (!distrusted.empty()) rows.push_back({"not trusted", printable(joined(distrusted, ", "))});
}

Words bad_nodes_of(const Campaign& campaign, const TaskStates& states) {
  std::set<std::string> nodes(campaign.bad_nodes.begin(), campaign.bad_nodes.end());
  RangeSet busy = states.running;
  busy.add(states.queued);
  if (!std::filesystem::exists(campaign.cancel_mark()) &&
      !std::filesystem::exists(campaign.fail_fast_mark())) {
    for (const auto& [node, tasks] : campaign.deaths(busy)) nodes.insert(node);
  }
  return {nodes.begin(), nodes.end()};
}

// The report's fields, and one more for the campaign.
std::string status_json(const Campaign& campaign, const Results& results, const TaskStates& states,
                        bool is_active) {
  Json json = results.ledger ? summary_json(results.summary)
                             : Json{{"schema", kJsonSchema},
                                    {"verdict", name_of(Verdict::incomplete)},
                                    {"checked", "0"},
                                    {"mismatches", "0"}};
  json["campaign"] = {{"active", is_active},
                      {"round", campaign.round.number},
                      {"kind", name_of(campaign.round.kind)},
                      {"done", array_text(states.done)},
                      {"running", array_text(states.running)},
                      {"queued", array_text(states.queued)},
                      {"failed", array_text(states.failed)},
                      {"bad_nodes", bad_nodes_of(campaign, states)}};
  return json_document(json);
}

}  // namespace

ExitCode show_status(const Campaign& campaign, bool json) {
  // The queue first: a task that ends in between is then done, and not taken for failed.
  const std::vector<QueueEntry> queue = campaign.queue();
  const Results results = read_results(campaign);
  const History history = results.history();
  const TaskStates states = task_states(campaign, results, queue);
  if (json) {
    print(status_json(campaign, results, states, !queue.empty()));
    return results.summary.exit_code();
  }
  TextTable rows{{"done", count_and_list(states.done)},
                 {"running", count_and_list(states.running)},
                 {"queued", count_and_list(states.queued)},
                 {"failed", count_and_list(states.failed)}};
  if (const Words nodes = bad_nodes_of(campaign, states); !nodes.empty())
    rows.push_back({"tasks died on", printable(joined(nodes, ", "))});
  if (results.ledger) add_findings(rows, campaign, results, history);
  const bool complete = results.ledger && results.summary.extent.finished() &&
                        results.recheck_left == 0 && !history.has_open_dispute();
  if (!complete && !queue.empty()) add_pace(rows, results, history, !states.running.empty());
  const Round& round = campaign.round;
  print(fmt::format("{}: {}; round {}, {}\n\n{}", printable(campaign.dir.filename().string()),
                    name_of(results.summary.verdict()), round.number,
                    round.tasks_text(round.kind == RoundKind::shards ? RangeSet({1, round.cut})
                                                                     : campaign.submitted_tasks()),
                    aligned_text(rows)));
  if (!complete && (queue.empty() || campaign.lacks_merge_job())) {
    print(fmt::format("\n{} To go on:\n  {}\n",
                      queue.empty() ? "Nothing is in the queue." : "The merge job is missing.",
                      campaign.command_text()));
  }
  return results.summary.exit_code();
}

void wait_for_end(const Path& dir) {
  catch_stop_signals();
  for (const Stopwatch watch; !stop_signal();) {
    try {
      // A merge job names the next round's jobs before it ends.
      const Campaign campaign = Campaign::load(dir);
      if (campaign.queue().empty() && Campaign::load(dir).queue().empty()) return;
    } catch (const RunError& error) {
      warn(error.what());
    }
    // Ever more rarely, as a controller serves the whole site.
    const Seconds next =
        watch.elapsed() + std::clamp(watch.elapsed() / 20, Seconds(1), Seconds(60));
    while (watch.elapsed() < next && !stop_signal()) std::this_thread::sleep_for(Seconds(0.05));
  }
  inform("the campaign goes on; --cancel stops it");
}

ExitCode show_result(const Campaign& campaign, bool json) {
  const Results results = read_results(campaign);
  if (json || !results.ledger) return show_status(campaign, json);
  const ExitCode verdict = print_summary(results.summary, false);
  if (verdict == ExitCode::incomplete || verdict == ExitCode::error)
    inform(
        fmt::format("{} says what stopped it", shell_word((campaign.dir / "report.txt").string())));
  return verdict;
}

ExitCode cancel_campaign(const Path& dir) {
  const Campaign campaign = Campaign::load(dir);
  replace_file(campaign.cancel_mark(), "");
  cancel_jobs(campaign.jobs);
  // The merge job may have been submitting another round at that moment, or sbatch may have taken a
  // job without saying so.
  std::map<std::string, SlurmJob> others;
  for (const QueueEntry& entry : Campaign::load(dir).queue()) {
    if (std::ranges::count(campaign.jobs, entry.job_id, &SlurmJob::id) == 0)
      others[entry.job_id] = {entry.job_id, entry.cluster};
  }
  for (const auto& [id, job] : others | std::views::reverse) cancel_jobs({job});
  std::filesystem::remove(campaign.active_mark());
  return ExitCode::holds;
}

}  // namespace everyn::slurm
