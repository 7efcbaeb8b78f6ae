// A campaign is a folder. It holds its programs, its ledgers and a few small files that say what
// was asked and what was last submitted. What is left to do is never stored: it follows from the
// ledgers. An older folder may lack some of the files, and is read all the same.
#pragma once

#include "slurm/scheduler.hpp"

namespace everyn::slurm {

enum class RoundKind : std::uint8_t { shards, gaps, redo, dispute, recheck, confirm };

constexpr auto names_of(RoundKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"shards", "gaps", "redo", "dispute", "re-check", "confirm"});
}

/// Some arrays of tasks and the job that merges their ledgers.
struct Round {
  RoundKind kind = RoundKind::shards;
  u64 number = 1;  ///< Since the user last typed a command.
  u64 cut = 0;     ///< Its tasks are `--shard I/cut`.

  /// Keeps its ledgers apart from other rounds'. The plain shards are series 0.
  u64 series = 0;
  Count work_before = 0;  ///< All that had been run when it was submitted.
  Words options{};        ///< For `sweep`, beyond the user's.

  /// False for those that only run finished work again.
  [[nodiscard]] bool finds_new_results() const { return kind <= RoundKind::redo; }

  /// "shards 1-3 of 8", "re-check tasks 2 of 3".
  [[nodiscard]] std::string tasks_text(const RangeSet& tasks) const;
};

struct Recheck {
  std::string share;  ///< As typed.
  u64 series = 0;     ///< 0 until it starts.
  u64 cut = 0;
};

/// What is known of a task of the present round. One that has started and left no other word died.
enum class Outcome : std::uint8_t {
  started,
  finished,
  handed_on,  ///< Slurm took its node, and the next round is to go on with it.
  stopped,    ///< By a person, or as they had asked.
};

inline constexpr std::array kOutcomes{Outcome::started, Outcome::finished, Outcome::handed_on,
                                      Outcome::stopped};

struct Campaign {
  Path dir;
  Path work_dir{};
  u64 shards = 0;
  u64 max_rounds = 10;
  u64 max_running = 0;  ///< 0 for no limit.
  u64 warn_seconds = 60;
  Words sweep_options{};
  SbatchOptions sbatch{};
  std::string notify{};  ///< The user's command, if there is one.
  std::string until{};   ///< A date, if there is one.
  bool fail_fast = false;
  bool gave_up = false;  ///< See gave_up_mark().
  Words bad_nodes{};     ///< Tasks have died on them since the user last typed a command.
  std::optional<Recheck> recheck{};
  u64 last_series = 0;
  Round round{};
  std::vector<SlurmJob> jobs{};  ///< Of that round.

  static bool exists_in(const Path& dir);

  /// Throws BadInput.
  static Campaign load(const Path& dir);
  void save() const;
  void save_jobs() const;

  [[nodiscard]] Path program() const { return dir / "bin" / "everyn"; }
  [[nodiscard]] Path kit() const { return dir / "bin" / "everyn-slurm-sweep"; }
  [[nodiscard]] Path job_script() const { return dir / "bin" / "slurm-sweep"; }
  [[nodiscard]] Path merged_ledger() const { return dir / "merged.ledger"; }
  [[nodiscard]] Path cancel_mark() const { return dir / "cancelled"; }

  /// It is there while more jobs are to come, so that `everyn report --watch` can tell.
  [[nodiscard]] Path active_mark() const { return dir / "active"; }

  /// It is there once a task has cancelled the others of its round for --fail-fast.
  [[nodiscard]] Path fail_fast_mark() const { return dir / "failed-fast"; }

  /// It is there while a sweep's mismatches stand that were so many crashes that it gave up.
  [[nodiscard]] Path gave_up_mark() const { return dir / "gave-up"; }

  /// It is there once the user has been told of that event.
  [[nodiscard]] Path told_mark(std::string_view event) const { return dir / "told" / event; }

  [[nodiscard]] Path task_ledger(u64 series, u64 task) const;

  /// It holds no work, but a range that has grown and the hosts that the user has dropped.
  [[nodiscard]] Path orders_ledger() const { return dir / "shards" / "orders.ledger"; }

  /// A file that is there if that is known of the task. That for `started` names its node.
  [[nodiscard]] Path outcome_mark(Outcome outcome, u64 task) const;
  [[nodiscard]] RangeSet tasks_with(Outcome outcome) const;
  void forget_outcomes() const;

  [[nodiscard]] RangeSet submitted_tasks() const;

  /// The tasks that died, by their nodes. `busy` are those that Slurm still has.
  [[nodiscard]] std::map<std::string, RangeSet> deaths(const RangeSet& busy = {}) const;

  /// All of its jobs that Slurm has, also any that it never learned of. Throws RunError.
  [[nodiscard]] std::vector<QueueEntry> queue(bool ended_too = false) const {
    return queue_of(jobs, job_script(), sbatch.clusters(), ended_too);
  }

  /// Whether the last submission broke off before its end.
  [[nodiscard]] bool lacks_merge_job() const;

  /// What to type to go on with it.
  [[nodiscard]] std::string command_text() const;
};

/// Reads "5%". Throws BadInput.
double recheck_share(const std::string& typed);

}  // namespace everyn::slurm
