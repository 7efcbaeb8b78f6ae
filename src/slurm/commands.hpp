// What the kit can be asked to do: the commands that a user types, and those that its jobs run.
#pragma once

#include "slurm/campaign.hpp"
#include "slurm/request.hpp"

namespace everyn::slurm {

/// Exit 0 once jobs are submitted. With nothing to submit, it gives the verdict, and prints the
/// result unless the request is to wait.
ExitCode start_or_go_on(const Request& request);

/// Gives the campaign's verdict so far.
ExitCode show_status(const Campaign& campaign, bool json);

/// Returns once the campaign has no job in the queue, or after a stop signal.
void wait_for_end(const Path& dir);

/// Prints the report, and gives the verdict.
ExitCode show_result(const Campaign& campaign, bool json);

ExitCode cancel_campaign(const Path& dir);

/// One task of an array. Its number is its index plus `offset`.
ExitCode run_task(const Campaign& campaign, u64 offset);

/// Merges, submits the next round if it should, and gives the campaign's verdict so far.
ExitCode run_merge_job(const Path& dir);

}  // namespace everyn::slurm
