// The job that ends each round. It writes the results, and submits the next round if nothing that
// happened in this one calls for a person. Otherwise it says why not, and what to type.
#include <thread>

#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/text_report.hpp"
#include "slurm/commands.hpp"
#include "slurm/notices.hpp"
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

// Also adds the nodes on which tasks died to the campaign's.
RoundEnd review_round(Campaign& campaign) {
  const RangeSet finished = campaign.tasks_with(Outcome::finished);
  RangeSet rest = campaign.submitted_tasks().without(finished);
  RoundEnd end{.any_finished = !finished.empty(),
               .cancelled = std::filesystem::exists(campaign.cancel_mark()),
               .had_bad_nodes = !campaign.bad_nodes.empty()};
  if (rest.empty() || end.cancelled || std::filesystem::exists(campaign.fail_fast_mark()))
    return end;
  // A task may be cancelled while it waits, or so roughly that it seems to have died.
  end.cancelled = std::ranges::any_of(campaign.queue(true), [](const QueueEntry& entry) {
    return entry.state == "CANCELLED" && !entry.tasks.empty();
  });
  if (end.cancelled) return end;
  for (const auto& [node, tasks] : campaign.deaths()) {
    print(fmt::format("{} died on {}.\n", campaign.round.tasks_text(tasks), printable(node)));
    if (std::ranges::count(campaign.bad_nodes, node) == 0) campaign.bad_nodes.push_back(node);
    rest = rest.without(tasks);
    end.deaths = true;
  }
  campaign.save();
  end.unaccounted = !campaign.tasks_with(Outcome::handed_on).contains(rest);
  return end;
}

std::string what_is_left(const Campaign& campaign, const Results& results, const Round& next) {
  if (campaign.lacks_merge_job()) return fmt::format("Round {} went in only in part", next.number);
  if (next.kind != RoundKind::shards)
    return fmt::format("The {} round is still to do, and is not submitted", name_of(next.kind));
  return fmt::format("Shards {} are unfinished and not submitted again",
                     array_text(results.unfinished_shards));
}

// Returns advice for the user, unless the round was submitted.
std::string submit_or_advise(Campaign& campaign, const Results& results, RoundPlan plan,
                             RoundEnd end) {
  std::string reason;
  try {
    end.progress = results.work() != campaign.round.work_before;
    reason = reason_to_stop(campaign, end).value_or("");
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
  RoundEnd end{.unaccounted = true};
  try {
    end = review_round(campaign);
  } catch (const RunError& error) {
    warn(error.what());  // the results must be saved all the same
  }
  const Results results = read_results(campaign);
  save_results(campaign, results, *merged);
  const std::string report = results.ledger ? text_report(results.summary, false) : "";
  print(report);
  std::vector<Event> events = troubles_in(results.summary);
  if (end.deaths) events.push_back(Event::fault);
  const ExitCode verdict = results.summary.exit_code();
  Summary told = results.summary;
  if (const auto plan = next_round(campaign, results)) {
    const std::string advice = submit_or_advise(campaign, results, *plan, end);
    if (advice.empty()) {
      tell_user(campaign, events, told);
      // Slurm reports any other code as a failed job, and work that is handed on is no failure.
      return verdict == ExitCode::incomplete ? ExitCode::holds : verdict;
    }
    print(fmt::format("\n{}\n", advice));
    replace_file(dir / "report.txt", fmt::format("{}\n{}\n", report, advice));
    told.notes.push_back(advice);
  }
  std::filesystem::remove(campaign.active_mark());
  events.push_back(Event::end);
  tell_user(campaign, events, told);
  return verdict;
}

}  // namespace everyn::slurm
