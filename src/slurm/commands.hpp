// What the kit can be asked to do: three commands that a user types, and the two kinds of job.
#pragma once

#include "slurm/campaign.hpp"
#include "slurm/request.hpp"

namespace everyn::slurm {

/// Exit 0 once jobs are submitted. With nothing to submit, it prints the result and gives its code.
ExitCode start_or_go_on(const Request& request);

/// Gives the campaign's verdict so far.
ExitCode show_status(const Campaign& campaign);

ExitCode cancel_campaign(const Path& dir);

/// One task of an array. Its number is its index plus `offset`.
ExitCode run_task(const Campaign& campaign, u64 offset);

/// Merges, submits the next round if it should, and gives the campaign's verdict so far.
ExitCode run_merge_job(const Path& dir);

}  // namespace everyn::slurm
