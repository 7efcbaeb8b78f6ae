// Keeps a set of tiles small. It works up from the smallest blocks, a level at a time: tiles for
// the same block are compared, and then siblings merge into their parent. Going by levels makes the
// result independent of the order in which the tiles came.
#pragma once

#include <deque>
#include <set>

#include "base/range_set.hpp"
#include "coverage/tile.hpp"

namespace everyn {

struct ConsolidationRules {
  unsigned level = 0;            ///< Blocks merge up to this level.
  RangeSet run_twice;            ///< Elsewhere, a tile that lies inside another is an old copy.
  HostSet distrusted;            ///< Their work must not be mixed with that of others.
  std::set<Block> kept_whole{};  ///< These merge no further.
};

/// Where tiles for the same block had the same result.
struct Agreement {
  RangeSet between_runs;
  RangeSet between_hosts;
};

/// Leaves the tiles in the order of their blocks. No tile that disagrees with another is lost.
Agreement consolidate_tiles(std::deque<Tile>& tiles, const ConsolidationRules& rules);

}  // namespace everyn
