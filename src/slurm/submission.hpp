// Hands a round to Slurm: its arrays, and then a small job that waits for them and merges. Each job
// is noted as soon as it is taken, so a submission that breaks off can be cancelled or completed.
#pragma once

#include "slurm/next_round.hpp"
#include "slurm/undo.hpp"

namespace everyn::slurm {

/// Every node that Slurm could give is one that the work must keep off.
class NoNodeLeft : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Protects the files that Campaign::save() writes.
void protect_settings(const Campaign& campaign, Undo& undo);

/// Saves the campaign, and commits `undo` once Slurm has taken a job. Throws NoNodeLeft,
/// JobRefused and RunError.
void submit_round(Campaign& campaign, const RoundPlan& plan, Undo& undo);

/// Returns its id. It waits for the jobs in `after`.
std::string submit_merge_job(Campaign& campaign, const Words& after);

/// Prints the commands that submit_round() would try first.
void print_round(const Campaign& campaign, const RoundPlan& plan);

}  // namespace everyn::slurm
