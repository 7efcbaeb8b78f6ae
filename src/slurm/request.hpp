// The command line of everyn-slurm-sweep. It is read by hand, because every option that the kit
// does not know belongs to sbatch, and all after `--` to the sweep.
#pragma once

#include "slurm/sbatch_options.hpp"

namespace everyn::slurm {

enum class Action : std::uint8_t { submit, status, cancel, help };

struct Request {
  Action action = Action::submit;
  Path dir{};  ///< Absolute.
  std::optional<Path> program{};
  std::optional<u64> shards{};
  std::optional<u64> max_rounds{};
  std::optional<u64> max_running{};
  std::optional<u64> warn_seconds{};
  std::optional<std::string> recheck{};
  Words redo_hosts{};
  std::optional<std::string> notify{};
  std::string until{};  ///< As a date, because a task may start on another day.
  bool fail_fast = false;
  bool dry_run = false;
  bool wait = false;
  bool json = false;
  SbatchOptions sbatch{};
  Words sweep_options{};

  /// Whether it only names the folder, and says how to answer.
  [[nodiscard]] bool changes_nothing() const {
    return !program && !shards && !max_rounds && !max_running && !warn_seconds && !recheck &&
           !notify && !fail_fast && until.empty() && redo_hosts.empty() && sbatch.words.empty() &&
           sweep_options.empty();
  }
};

/// Throws BadInput.
Request read_request(const Words& arguments);

std::string_view usage_text();

}  // namespace everyn::slurm
