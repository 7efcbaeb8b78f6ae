// Tells the user of each event once for the whole campaign, whichever job meets it first.
#pragma once

#include "run/notifier.hpp"
#include "slurm/campaign.hpp"

namespace everyn::slurm {

/// Runs the user's command for those that it has not been told of.
void tell_user(const Campaign& campaign, const std::vector<Event>& events, const Summary& summary);

/// What each task has as its --notify command. If the event is news, this process becomes the
/// user's command, with the whole campaign's report as its input.
ExitCode pass_on_event(const Campaign& campaign);

}  // namespace everyn::slurm
