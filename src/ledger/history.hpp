// Keeps the record of legs small, however long and however often a job runs.
#pragma once

#include <vector>

#include "coverage/leg.hpp"

namespace everyn {

/// A leg of this process that starts now.
Leg start_leg(std::string kernel, unsigned threads);

/// Adds the leg's present state to its progress, which keeps at most 64 evenly spaced points.
void note_progress(Leg& leg);

/// Keeps about 384 KiB of the newest legs, and folds the older ones into one for each build. What
/// each host did is still known afterwards.
void fold_old_legs(std::vector<Leg>& legs);

/// The legs of several ledgers as one history, oldest first. One leg may come in several of them,
/// and then counts once.
std::vector<Leg> join_legs(std::vector<Leg> legs);

/// The indices that two different legs have checked.
RangeSet run_twice(const std::vector<Leg>& legs);

/// The indices that any leg has checked, whether or not its work still counts.
RangeSet ever_run(const std::vector<Leg>& legs);

/// All that each host did, in the order of their names.
std::vector<HostWork> work_by_host(const std::vector<Leg>& legs);

}  // namespace everyn
