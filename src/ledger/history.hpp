// Keeps the record of legs small, however long and however often a job runs.
#pragma once

#include <vector>

#include "model/leg.hpp"

namespace everyn {

/// A leg of this process that starts now.
Leg start_leg(std::string kernel, unsigned threads);

/// Adds the leg's present state to its progress, which keeps at most 64 evenly spaced points.
void note_progress(Leg& leg);

/// Keeps about 512 KiB of the newest legs, and folds the older ones into one for each build.
void fold_old_legs(std::vector<Leg>& legs);

/// The indices that two different legs have checked.
RangeSet double_checked(const std::vector<Leg>& legs);

}  // namespace everyn
