// The programs that a campaign runs. They are tried on the submitting machine, so that a bad option
// shows at once and not in every task's log. Then they are copied into the folder, so that a
// rebuild cannot change a campaign that is under way.
#pragma once

#include "inputs/job.hpp"
#include "slurm/campaign.hpp"
#include "slurm/undo.hpp"

namespace everyn::slurm {

/// The everyn beside the kit, or else on PATH. Throws BadInput.
Path default_program();

/// The job that the campaign's sweep options describe to that program. Throws BadInput.
Job job_of(const Campaign& campaign, const Path& program);

/// Measures briefly, and prints the cost of the job, in all and for one shard.
void print_estimate(const Campaign& campaign, const Path& program, const Job& job, Count done);

/// Makes the folders, and copies in the program, the kit and the libraries that they carry.
void install_programs(const Campaign& campaign, const Path& program, Undo& undo);

}  // namespace everyn::slurm
