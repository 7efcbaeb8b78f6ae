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
  SbatchOptions sbatch{};
  Words sweep_options{};
};

/// Throws BadInput.
Request read_request(const Words& arguments);

std::string_view usage_text();

}  // namespace everyn::slurm
