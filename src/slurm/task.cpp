// One task of an array. It runs the campaign's program, hands Slurm's signals on to it, and then
// leaves word of how it ended, or requeues itself if the time limit is near.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ranges>

#include "ledger/file.hpp"
#include "os/console.hpp"
#include "os/environment.hpp"
#include "os/replace_file.hpp"
#include "slurm/commands.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

struct TaskEnding {
  int wait_status = 0;
  bool warned = false;  ///< By USR1, before the time limit.
  bool ended = false;   ///< By TERM, which scancel and preemption both send.
};

// The signals stay blocked afterwards, so that a late one cannot cut the task's last steps short.
TaskEnding run_with_signals(Words command) {
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int signal : {SIGUSR1, SIGTERM, SIGCHLD}) {
    sigaddset(&awaited, signal);
    std::signal(signal, SIG_DFL);
  }
  sigprocmask(SIG_BLOCK, &awaited, &before);

  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw RunError("cannot start {}: {}", quote(command[0]),
                   std::generic_category().message(error));
  }

  TaskEnding ending;
  while (::waitpid(child, &ending.wait_status, WNOHANG) == 0) {
    const int signal = ::sigwaitinfo(&awaited, nullptr);
    ending.warned |= signal == SIGUSR1;
    ending.ended |= signal == SIGTERM;
    if (signal == SIGUSR1 || signal == SIGTERM) ::kill(child, signal);
  }
  return ending;
}

// A user's program may end in any way, and only its ledger can vouch for a mismatch.
ExitCode code_of(const TaskEnding& ending, const std::optional<Ledger>& ledger) {
  if (!WIFEXITED(ending.wait_status))
    return ending.warned || ending.ended ? ExitCode::incomplete : ExitCode::error;
  const auto code = static_cast<ExitCode>(WEXITSTATUS(ending.wait_status));
  const bool unfounded =
      code == ExitCode::fails && (!ledger || ledger->coverage.sum().mismatches == 0);
  return unfounded ? ExitCode::error : std::min(code, ExitCode::error);
}

Count work_in(const Ledger& ledger) {
  Count work = 0;
  for (const Leg& leg : ledger.legs) work += leg.job_id == scheduler_job_id() ? leg.checked : 0;
  return work;
}

// The exit code cannot tell: a mismatch or a dispute sets it, whether or not work is left.
bool did_its_work(const Round& round, const Ledger& ledger, const std::string& job_id) {
  // A shard that was finished before writes no new leg.
  if (round.kind == RoundKind::shards && ledger.part && ledger.part->indices)
    return ledger.coverage.covered().contains(RangeSet(*ledger.part->indices));
  return std::ranges::any_of(ledger.legs, [&](const Leg& leg) {
    return leg.job_id == job_id && leg.stopped_by == "finished";
  });
}

// Empty if the sweep did not stop in good order: a leg that was killed has no reason for its end.
std::string reason_for_stop(const TaskEnding& ending, const std::optional<Ledger>& ledger,
                            const std::string& job_id) {
  if (!WIFEXITED(ending.wait_status) || !ledger) return "";
  const auto legs = ledger->legs | std::views::reverse;
  const auto newest = std::ranges::find(legs, job_id, &Leg::job_id);
  return newest == legs.end() || newest->stopped_by == "an error" ? "" : newest->stopped_by;
}

Words sweep_command(const Campaign& campaign, u64 task, const Path& ledger) {
  const Round& round = campaign.round;
  Words command = Words{campaign.program(), "sweep"} + campaign.sweep_options + round.options +
                  Words{"--shard", fmt::format("{}/{}", task, round.cut), "--ledger", ledger};
  if (round.series != 0)
    command = std::move(command) + Words{"--gaps-of", campaign.merged_ledger()};
  if (campaign.fail_fast && round.finds_new_results()) command.emplace_back("--fail-fast");
  if (campaign.sbatch.asks_for_gpus()) ::setenv("EVERYN_PREFER_GPU", "1", 1);
  if (!campaign.until.empty()) command = std::move(command) + Words{"--until", campaign.until};
  if (!campaign.notify.empty()) {
    ::setenv("EVERYN_KIT", campaign.kit().c_str(), 1);
    ::setenv("EVERYN_CAMPAIGN", campaign.dir.c_str(), 1);
    command.emplace_back(R"(--notify=exec "$EVERYN_KIT" --as-notify "$EVERYN_CAMPAIGN")");
  }
  return command;
}

// The merge job stays, and runs as soon as they have saved.
void cancel_other_tasks(const Campaign& campaign) {
  if (std::filesystem::exists(campaign.fail_fast_mark())) return;
  replace_file(campaign.fail_fast_mark(), "");
  // This task may have been quicker than the submission of the others.
  std::vector<SlurmJob> arrays = Campaign::load(campaign.dir).jobs;
  std::erase_if(arrays, [](const SlurmJob& job) { return job.role != JobRole::array; });
  cancel_jobs(arrays);
}

// A task that gets nothing done, or that has had very many turns, leaves the rest to the merge job.
bool may_requeue(const std::optional<Ledger>& ledger, Count work_before) {
  constexpr Count kMostRequeues = 100;
  return ledger && work_in(*ledger) > work_before &&
         read_decimal(environment_variable("SLURM_RESTART_COUNT")).value_or(0) < kMostRequeues;
}

}  // namespace

ExitCode run_task(const Campaign& campaign, u64 offset) {
  const Round& round = campaign.round;
  const u64 task =
      offset + parse_number(environment_variable("SLURM_ARRAY_TASK_ID"), "SLURM_ARRAY_TASK_ID");
  // JOB_INDEX, because in an array's last task SLURM_JOB_ID names the whole array.
  const std::string job_id = scheduler_job_id();
  // The ledger then names hosts as --exclude does.
  ::setenv("EVERYN_HOST", environment_variable("SLURMD_NODENAME").c_str(), 1);
  const auto mark = [&](Outcome outcome) {
    replace_file(campaign.outcome_mark(outcome, task), "");
  };
  const bool stops_at_mismatch = campaign.fail_fast && round.finds_new_results();
  if (stops_at_mismatch && std::filesystem::exists(campaign.fail_fast_mark())) {
    mark(Outcome::stopped);
    return ExitCode::incomplete;
  }

  const Path path = campaign.task_ledger(round.series, task);
  const std::optional<Ledger> earlier = read_ledger_if_any(path, warn);
  const TaskEnding ending = run_with_signals(sweep_command(campaign, task, path));
  const std::optional<Ledger> ledger = read_ledger_if_any(path, warn);
  const ExitCode code = code_of(ending, ledger);
  const std::string reason = reason_for_stop(ending, ledger, job_id);
  if (code == ExitCode::holds ||
      (code != ExitCode::bad_input && ledger && did_its_work(round, *ledger, job_id))) {
    mark(Outcome::finished);
  } else if (was_preempted(job_id)) {
    mark(Outcome::handed_on);
  } else if (ending.warned && !ending.ended) {
    const bool requeues = may_requeue(ledger, earlier ? work_in(*earlier) : 0);
    mark(Outcome::handed_on);
    if (requeues) requeue(job_id);
  } else if (!ending.ended && code == ExitCode::fails && !reason.empty() &&
             !reason.starts_with("the time limit")) {
    // The node may be to blame, so its mismatches must still be tried on another.
    replace_file(campaign.gave_up_mark(), "");
    mark(Outcome::handed_on);
  } else if (ending.ended || code == ExitCode::incomplete || !reason.empty()) {
    mark(Outcome::stopped);
  } else {
    const int status = ending.wait_status;
    const process::Ending how{WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                              WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    inform(fmt::format("task {} died on {}: {}", task, host_name(), how.text()));
  }
  if (stops_at_mismatch && code == ExitCode::fails) cancel_other_tasks(campaign);
  return code;
}

}  // namespace everyn::slurm
