// A campaign is a folder. It holds its programs, its ledgers and a few small files that say what
// was asked and what was last submitted. What is left to do is never stored: it follows from the
// ledgers. An older folder may lack some of the files, and is read all the same.
#pragma once

#include "slurm/scheduler.hpp"

namespace everyn::slurm {

enum class RoundKind : std::uint8_t { shards, gaps, redo, dispute, recheck };

constexpr auto names_of(RoundKind /*tag*/) {
  return std::to_array<std::string_view>({"shards", "gaps", "redo", "dispute", "re-check"});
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

  /// "shards 1-3 of 8", "re-check tasks 2 of 3".
  [[nodiscard]] std::string tasks_text(const RangeSet& tasks) const;
};

struct Recheck {
  std::string share;  ///< As typed.
  u64 series = 0;     ///< 0 until it starts.
  u64 cut = 0;
};

/// How a task ended. One that leaves no word was killed, or never ran.
enum class Outcome : std::uint8_t { finished, preempted };

struct Campaign {
  Path dir;
  Path work_dir{};
  u64 shards = 0;
  u64 max_rounds = 10;
  u64 max_running = 0;  ///< 0 for no limit.
  u64 warn_seconds = 60;
  Words sweep_options{};
  SbatchOptions sbatch{};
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
  [[nodiscard]] Path task_ledger(u64 series, u64 task) const;

  /// It holds no work, but a range that has grown and the hosts that the user has dropped.
  [[nodiscard]] Path orders_ledger() const { return dir / "shards" / "orders.ledger"; }

  /// An empty file, which is there if a task of the present round ended so.
  [[nodiscard]] Path outcome_mark(Outcome outcome, u64 task) const;
  [[nodiscard]] RangeSet tasks_with(Outcome outcome) const;
  void forget_outcomes() const;

  [[nodiscard]] RangeSet submitted_tasks() const;

  /// Whether arrays went in and their merge job did not.
  [[nodiscard]] bool half_submitted() const;

  /// What to type to go on with it.
  [[nodiscard]] std::string command_text() const;
};

/// Reads "5%". Throws BadInput.
double recheck_share(const std::string& typed);

}  // namespace everyn::slurm
