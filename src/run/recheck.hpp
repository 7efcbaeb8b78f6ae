// Chooses the finished tiles that a re-check runs again. It looks for a bad host, so it spreads its
// share evenly over the hosts and not over the range.
#pragma once

#include "coverage/consensus.hpp"

namespace everyn {

/// `indices`, cut so that each piece can be compared with one tile of the first run.
std::vector<Range> tile_by_tile(const RangeSet& indices, const Consensus& consensus);

/// The blocks of open disputes that start in `part` and that one of `workers` can help to settle.
std::vector<Range> disputes_to_run(const Consensus& consensus, Range part, const HostSet& workers);

/// About `share` of what is finished in `part`, in the order in which to run it: disputes, then the
/// work of distrusted hosts, then the tiles that have been run least often. Among those, tiles that
/// all of `workers` worked on come last, as a host's own rerun would share its faults.
std::vector<Range> choose_recheck(const Coverage& coverage, const Consensus& consensus, Range part,
                                  const HostSet& workers, double share);

}  // namespace everyn
