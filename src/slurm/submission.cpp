#include "slurm/submission.hpp"

#include "os/console.hpp"
#include "os/replace_file.hpp"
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
std::optional<SlurmJob> submit_avoiding(Submitter& submitter, const SbatchOptions& options,
                                        const Exclusions& choices, const Words& own,
                                        const Words& arguments) {
  for (const Words& nodes : choices) {
    try {
      return submitter.submit(options.excluding(nodes), own, arguments);
    } catch (const JobRefused& refusal) {
      if (nodes.empty() || !refusal.for_want_of_nodes()) throw;
      if (!refusal.for_unknown_node()) continue;
      warn(fmt::format("cannot keep off {}, as Slurm does not know every such name",
                       printable(joined(nodes, ", "))));
      if (&nodes == &choices.back()) return submitter.submit(options, own, arguments);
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
               "--nodes=1", "--requeue", fmt::format("--signal=B:USR1@{}", campaign.warn_seconds)};
}

Words task_arguments(const Campaign& campaign, u64 offset) {
  return {"--as-task", campaign.dir, std::to_string(offset)};
}

Words merge_options(const Campaign& campaign, const Words& after) {
  // With --time-min it also fits a partition whose limit is shorter.
  Words own = common_options(campaign, "merge.log") +
              Words{"--ntasks=1", "--cpus-per-task=1", "--time=15", "--time-min=5"};
  // afterok would wait for ever once a task has found a mismatch.
  if (!after.empty()) own.push_back("--dependency=afterany:" + joined(after, ":"));
  return own;
}

std::string submit_merge(Submitter& submitter, Campaign& campaign, const Words& after,
                         const Words& distrusted) {
  // The last choice excludes nothing, so there is a job or a refusal.
  const auto submit = [&](const SbatchOptions& options) {
    return submit_avoiding(submitter, options, {distrusted, Words()},
                           merge_options(campaign, after), {"--as-merge", campaign.dir})
        .value_or(SlurmJob());
  };
  SlurmJob job;
  try {
    job = submit(campaign.sbatch.for_merge_job());
  } catch (const JobRefused&) {
    job = submit(campaign.sbatch.for_merge_job_with_resources());
  }
  job.role = JobRole::merge;
  campaign.jobs.push_back(job);
  campaign.save_jobs();
  return job.id;
}

void reset_marks(const Campaign& campaign, Undo& undo) {
  for (const Outcome outcome : kOutcomes) {
    const RangeSet tasks = campaign.tasks_with(outcome);
    for (const Range span : tasks.ranges())
      for_each_value(span, [&](u64 task) { undo.protect(campaign.outcome_mark(outcome, task)); });
    undo.make_folder(campaign.outcome_mark(outcome, 1).parent_path());
  }
  campaign.forget_outcomes();
  undo.make_folder(campaign.told_mark("end").parent_path());
  undo.protect(campaign.fail_fast_mark());
  std::filesystem::remove(campaign.fail_fast_mark());
  undo.protect(campaign.gave_up_mark());
  if (campaign.round.finds_new_results()) std::filesystem::remove(campaign.gave_up_mark());
  undo.protect(campaign.active_mark());
  replace_file(campaign.active_mark(), "");
}

std::string advice_without_nodes(const Campaign& campaign, const RoundPlan& plan) {
  const std::string nodes = printable(joined(plan.tasks.begin()->first.back(), ", "));
  if (plan.round.kind == RoundKind::confirm)
    return fmt::format("Slurm has no node other than {} to confirm the mismatches on.", nodes);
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
                           "recheck", "round", "jobs", "notify", "until", "bad-nodes"}) {
    undo.protect(campaign.dir / name);
  }
}

void submit_round(Campaign& campaign, const RoundPlan& plan, Undo& undo) {
  const u64 size = largest_array(campaign.sbatch.clusters());
  Submitter submitter(campaign.job_script(), campaign.sbatch.clusters());
  protect_settings(campaign, undo);
  campaign.round = plan.round;
  reset_marks(campaign, undo);
  campaign.last_series = std::max(campaign.last_series, plan.round.series);
  if (campaign.recheck && plan.round.kind == RoundKind::recheck)
    campaign.recheck = Recheck{campaign.recheck->share, plan.round.series, plan.round.cut};
  campaign.jobs.clear();
  campaign.save();

  Words arrays;
  for (const auto& [choices, tasks] : plan.tasks) {
    for (const auto& [offset, some] : arrays_of(tasks, size)) {
      std::optional<SlurmJob> job;
      try {
        job = submit_avoiding(submitter, campaign.sbatch, choices,
                              array_options(campaign, offset, some),
                              task_arguments(campaign, offset));
      } catch (const JobInDoubt&) {
        undo.commit();  // if the job comes after all, it needs its folder
        throw;
      }
      if (!job) break;
      undo.commit();
      arrays.push_back(job->id);
      campaign.jobs.push_back({job->id, job->cluster, JobRole::array, offset, some});
      campaign.save_jobs();
    }
  }
  if (arrays.empty()) throw NoNodeLeft(advice_without_nodes(campaign, plan));
  const std::string merge = submit_merge(submitter, campaign, arrays, plan.distrusted);
  print(fmt::format("Round {}: {} as job {}, merged by job {}.\n", plan.round.number,
                    plan.round.tasks_text(campaign.submitted_tasks()), joined(arrays, " "), merge));
}

std::string submit_merge_job(Campaign& campaign, const Words& after) {
  Submitter submitter(campaign.job_script(), campaign.sbatch.clusters());
  return submit_merge(submitter, campaign, after, {});
}

void print_round(const Campaign& campaign, const RoundPlan& plan) {
  const auto print_job = [&](const Words& options, const Words& arguments) {
    Words words = Words{"sbatch"} + options + Words{campaign.job_script()} + arguments;
    std::ranges::transform(words, words.begin(), shell_word);
    print(fmt::format("  {}\n", joined(words, " ")));
  };
  RangeSet all;
  for (const auto& [choices, tasks] : plan.tasks) all.add(tasks);
  const u64 size = largest_array(campaign.sbatch.clusters());
  print(fmt::format("A dry run: nothing is submitted. The round would be {}:\n",
                    plan.round.tasks_text(all)));
  for (const auto& [choices, tasks] : plan.tasks) {
    for (const auto& [offset, some] : arrays_of(tasks, size)) {
      print_job(
          campaign.sbatch.excluding(choices.front()).words + array_options(campaign, offset, some),
          task_arguments(campaign, offset));
    }
  }
  print_job(campaign.sbatch.for_merge_job().excluding(plan.distrusted).words +
                merge_options(campaign, {"ARRAYS"}),
            {"--as-merge", campaign.dir});
}

}  // namespace everyn::slurm
