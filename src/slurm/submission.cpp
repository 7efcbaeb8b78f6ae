#include "slurm/submission.hpp"

#include "os/console.hpp"
#include "text/names.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

// A requeue would truncate a log that is not opened to append.
Words common_options(const Campaign& campaign, std::string_view log_name) {
  std::string logs;
  for (const char c : (campaign.dir / "logs").string()) logs.append(c == '%' ? 2 : 1, c);
  Words options{"--open-mode=append", "--chdir=" + campaign.work_dir.string(),
                fmt::format("--output={}/{}", logs, log_name)};
  // Of several clusters sbatch picks one, and a job can wait only for jobs on its own.
  if (!campaign.jobs.empty() && !campaign.jobs.front().cluster.empty())
    options.push_back("--clusters=" + campaign.jobs.front().cluster);
  return options;
}

// Nothing if none of the choices leaves a node.
std::optional<SlurmJob> submit_avoiding(const SbatchOptions& options, const Exclusions& choices,
                                        const Words& own) {
  for (const Words& nodes : choices) {
    try {
      return submit_job(options.excluding(nodes), own);
    } catch (const JobRefused& refusal) {
      if (nodes.empty() || !refusal.for_want_of_nodes()) throw;
      if (!refusal.for_unknown_node()) continue;
      warn(fmt::format("cannot keep off {}, as Slurm does not know every such name",
                       printable(joined(nodes, ", "))));
      if (&nodes == &choices.back()) return submit_job(options, own);
    }
  }
  return std::nullopt;
}

// Slurm limits an array's indices, so tasks go into arrays by their offset.
std::map<u64, RangeSet> arrays_of(const RangeSet& tasks, u64 size) {
  std::map<u64, RangeSet> arrays;
  for (const Range span : tasks.ranges())
    for_each_value(span,
                   [&](u64 task) { arrays[(task - 1) / size * size].add(Range{task, task}); });
  return arrays;
}

Words array_options(const Campaign& campaign, u64 offset, const RangeSet& tasks) {
  RangeSet indices;
  for (const Range span : tasks.ranges())
    indices.add(Range{span.first - offset, span.last - offset});
  const u64 most = campaign.max_running;
  return common_options(campaign, "%A_%a.log") +
         Words{"--array=" + array_text(indices) + (most == 0 ? "" : fmt::format("%{}", most)),
               "--requeue",
               fmt::format("--signal=B:USR1@{}", campaign.warn_seconds),
               campaign.job_script(),
               "--as-task",
               campaign.dir,
               std::to_string(offset)};
}

std::string advice_without_nodes(const Campaign& campaign, const RoundPlan& plan) {
  const std::string nodes = printable(joined(plan.tasks.begin()->first.back(), ", "));
  const std::string command = campaign.command_text();
  // Options of sbatch that are typed replace all the saved ones.
  Words again{command};
  std::ranges::transform(campaign.sbatch.words, std::back_inserter(again), shell_word);
  std::string advice = fmt::format(
      "The {} round needs a node other than {}, and Slurm has none for these options. Give options "
      "of sbatch that reach one:\n  {} --partition=OTHER",
      name_of(plan.round.kind), nodes, joined(again, " "));
  if (plan.round.kind == RoundKind::dispute)
    advice += fmt::format("\nOr, if you know which node is bad:\n  {} --redo-host NODE", command);
  return advice;
}

}  // namespace

void protect_settings(const Campaign& campaign, Undo& undo) {
  for (const char* name : {"settings", "sweep-options", "sbatch-options", "sbatch-variables",
                           "recheck", "round", "jobs"}) {
    undo.protect(campaign.dir / name);
  }
}

void submit_round(Campaign& campaign, const RoundPlan& plan, Undo& undo) {
  const u64 size = largest_array(campaign.sbatch.clusters());
  protect_settings(campaign, undo);
  for (const Outcome outcome : {Outcome::finished, Outcome::preempted}) {
    const RangeSet tasks = campaign.tasks_with(outcome);
    for (const Range span : tasks.ranges())
      for_each_value(span, [&](u64 task) { undo.protect(campaign.outcome_mark(outcome, task)); });
    undo.make_folder(campaign.outcome_mark(outcome, 1).parent_path());
  }
  campaign.forget_outcomes();
  campaign.round = plan.round;
  campaign.last_series = std::max(campaign.last_series, plan.round.series);
  if (campaign.recheck && plan.round.kind == RoundKind::recheck)
    campaign.recheck = Recheck{campaign.recheck->share, plan.round.series, plan.round.cut};
  campaign.jobs.clear();
  campaign.save();

  Words arrays;
  for (const auto& [choices, tasks] : plan.tasks) {
    for (const auto& [offset, some] : arrays_of(tasks, size)) {
      auto job = submit_avoiding(campaign.sbatch, choices, array_options(campaign, offset, some));
      if (!job) break;
      undo.commit();
      arrays.push_back(job->id);
      campaign.jobs.push_back({job->id, job->cluster, JobRole::array, offset, some});
      campaign.save_jobs();
    }
  }
  if (arrays.empty()) throw NoNodeLeft(advice_without_nodes(campaign, plan));
  const std::string merge = submit_merge_job(campaign, arrays, plan.distrusted);
  print(fmt::format("Round {}: {} as job {}, merged by job {}.\n", plan.round.number,
                    plan.round.tasks_text(campaign.submitted_tasks()), joined(arrays, " "), merge));
}

std::string submit_merge_job(Campaign& campaign, const Words& after, const Words& distrusted) {
  // With --time-min it also fits a partition whose limit is shorter.
  Words own = common_options(campaign, "merge.log") +
              Words{"--ntasks=1", "--cpus-per-task=1", "--time=15", "--time-min=5"};
  // afterok would wait for ever once a task has found a mismatch.
  if (!after.empty()) own.push_back("--dependency=afterany:" + joined(after, ":"));
  own = std::move(own) + Words{campaign.job_script(), "--as-merge", campaign.dir};
  // The last choice excludes nothing, so there is a job or a refusal.
  SlurmJob job = submit_avoiding(campaign.sbatch.for_merge_job(), {distrusted, Words()}, own)
                     .value_or(SlurmJob());
  job.role = JobRole::merge;
  campaign.jobs.push_back(job);
  campaign.save_jobs();
  return job.id;
}

}  // namespace everyn::slurm
