// Chooses the finished tiles that a re-check runs again. It looks for a bad host, so it spreads its
// share evenly over the hosts and not over the range.
#pragma once

#include "model/standing.hpp"

namespace everyn {

/// The blocks of open disputes that start in `part` and that a run on `host` can help to settle.
std::vector<Range> disputes_to_run(const Coverage& coverage, const Standing& standing, Range part,
                                   Host host);

/// About `share` of what is finished in `part`, in the order in which to run it: disputes, then the
/// work of distrusted hosts, then the tiles that have been run least often. Among those, tiles that
/// `host` worked on come last, as its own rerun would share its faults.
std::vector<Range> choose_recheck(const Coverage& coverage, const Standing& standing, Range part,
                                  Host host, double share);

}  // namespace everyn
