// What the user asked of sbatch, by options and by SBATCH_ variables. The tasks get all of it. The
// merge job gets only what says where and on whose account it may run, so that an option that is
// not known here can never make it large.
#pragma once

#include "slurm/command.hpp"

namespace everyn::slurm {

struct SbatchOptions {
  Words words{};
  Variables variables{};

  /// The words, and this process's SBATCH_ variables. Throws BadInput for a word that would break
  /// the campaign.
  static SbatchOptions typed(Words words);

  [[nodiscard]] SbatchOptions for_later_rounds() const;
  [[nodiscard]] SbatchOptions for_merge_job() const;

  /// The same with the tasks' GPUs and memory, for a site that refuses a job without them.
  [[nodiscard]] SbatchOptions for_merge_job_with_resources() const;

  /// The same, with these nodes excluded as well as the user's own.
  [[nodiscard]] SbatchOptions excluding(const Words& nodes) const;

  /// None for the local one.
  [[nodiscard]] Words clusters() const;

  [[nodiscard]] bool asks_for_gpus() const;

  /// Whether they have --export, whose values can be secrets.
  [[nodiscard]] bool exports() const;
};

}  // namespace everyn::slurm
