// The two commands that act on a campaign while it runs: --status, which writes nothing, and
// --cancel. Slurm says what runs and what waits; only the ledgers say what is done.
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/text_report.hpp"
#include "slurm/commands.hpp"
#include "slurm/results.hpp"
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
    const bool runs = entry.state == "RUNNING" || entry.state == "COMPLETING";
    (runs ? states.running : states.queued).add(entry.tasks.without(states.done));
  }
  // The merge job is about to submit these again.
  if (!queue.empty())
    states.queued.add(campaign.tasks_with(Outcome::preempted).without(states.running));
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

}  // namespace

ExitCode show_status(const Campaign& campaign) {
  // The queue first: a task that ends in between is then done, and not taken for failed.
  const std::vector<QueueEntry> queue = queue_of(campaign.jobs);
  const Results results = read_results(campaign);
  const History history = results.history();
  const TaskStates states = task_states(campaign, results, queue);
  TextTable rows{{"done", count_and_list(states.done)},
                 {"running", count_and_list(states.running)},
                 {"queued", count_and_list(states.queued)},
                 {"failed", count_and_list(states.failed)}};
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
  if (!complete && (queue.empty() || campaign.half_submitted())) {
    print(fmt::format("\n{} To go on:\n  {}\n",
                      queue.empty() ? "Nothing is in the queue." : "The merge job is missing.",
                      campaign.command_text()));
  }
  return results.summary.exit_code();
}

ExitCode cancel_campaign(const Path& dir) {
  const Campaign campaign = Campaign::load(dir);
  replace_file(campaign.cancel_mark(), "");
  cancel_jobs(campaign.jobs);
  // The merge job may have been submitting another round at that moment.
  const std::vector<SlurmJob> now = Campaign::load(dir).jobs;
  if (!std::ranges::equal(now, campaign.jobs, {}, &SlurmJob::id, &SlurmJob::id)) cancel_jobs(now);
  return ExitCode::holds;
}

}  // namespace everyn::slurm
