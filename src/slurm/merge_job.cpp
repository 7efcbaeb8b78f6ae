// The job that ends each round. It writes the results, and submits the next round if nothing that
// happened in this one calls for a person. Otherwise it says why not, and what to type.
#include <thread>

#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/text_report.hpp"
#include "slurm/commands.hpp"
#include "slurm/submission.hpp"
#include "text/names.hpp"

namespace everyn::slurm {
namespace {

// Whoever submitted this job may not quite have ended.
std::unique_ptr<LedgerFile> wait_for_lock(const Path& path) {
  constexpr Seconds kPatience{120};
  for (const Stopwatch watch;; std::this_thread::sleep_for(Seconds(0.2))) {
    try {
      return std::make_unique<LedgerFile>(path, warn);
    } catch (const BadInput&) {
      if (watch.elapsed() > kPatience) throw;
    }
  }
}

std::optional<std::string> reason_to_stop(const Campaign& campaign, const Results& results) {
  const RangeSet unfinished =
      campaign.submitted_tasks().without(campaign.tasks_with(Outcome::finished));
  // A task that was preempted and requeued may then have been cancelled while it waited.
  const auto any_cancelled = [&] {
    return std::ranges::count(queue_of(campaign.jobs, true), "CANCELLED", &QueueEntry::state) > 0;
  };
  if (std::filesystem::exists(campaign.cancel_mark()) ||
      !campaign.tasks_with(Outcome::preempted).contains(unfinished) ||
      (!unfinished.empty() && any_cancelled())) {
    return "tasks were cancelled, failed or stopped by themselves";
  }
  if (results.work() == campaign.round.work_before) return "this round made no progress";
  if (campaign.round.number >= campaign.max_rounds)
    return fmt::format("that was round {} of {}", campaign.round.number, campaign.max_rounds);
  return std::nullopt;
}

std::string what_is_left(const Campaign& campaign, const Results& results, const Round& next) {
  if (campaign.half_submitted()) return fmt::format("Round {} went in only in part", next.number);
  if (next.kind != RoundKind::shards)
    return fmt::format("The {} round is still to do, and is not submitted", name_of(next.kind));
  return fmt::format("Shards {} are unfinished and not submitted again",
                     array_text(results.unfinished_shards));
}

// Returns advice for the user, unless the round was submitted.
std::string submit_or_advise(Campaign& campaign, const Results& results, RoundPlan plan) {
  std::string reason;
  try {
    reason = reason_to_stop(campaign, results).value_or("");
    if (reason.empty()) {
      plan.round.number = campaign.round.number + 1;
      Undo undo;
      submit_round(campaign, plan, undo);
      return "";
    }
  } catch (const NoNodeLeft& advice) {
    return advice.what();
  } catch (const std::runtime_error& error) {
    reason = error.what();
  }
  return fmt::format("{}: {}. To go on:\n  {}", what_is_left(campaign, results, plan.round), reason,
                     campaign.command_text());
}

}  // namespace

ExitCode run_merge_job(const Path& dir) {
  const auto merged = wait_for_lock(Campaign{.dir = dir}.merged_ledger());
  Campaign campaign = Campaign::load(dir);
  const Results results = read_results(campaign);
  save_results(campaign, results, *merged);
  const std::string report = results.ledger ? text_report(results.summary, false) : "";
  print(report);
  const ExitCode verdict = results.summary.exit_code();
  const auto plan = next_round(campaign, results);
  if (!plan) return verdict;
  const std::string advice = submit_or_advise(campaign, results, *plan);
  // Slurm reports any other code as a failed job, and work that is handed on is no failure.
  if (advice.empty()) return verdict == ExitCode::incomplete ? ExitCode::holds : verdict;
  print(fmt::format("\n{}\n", advice));
  replace_file(dir / "report.txt", fmt::format("{}\n{}\n", report, advice));
  return verdict;
}

}  // namespace everyn::slurm
