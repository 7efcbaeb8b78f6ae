// Where a claim fails. A list of the smallest mismatches shows only the first bug, because its
// neighbours fill the list. Regions show every bug that has a clean tile between it and the next.
#pragma once

#include "coverage/consensus.hpp"
#include "inputs/job.hpp"

namespace everyn {

struct Region {
  Range values;  ///< From its smallest failing N to its largest, as far as they are known.
  Count mismatches = 0;
  std::optional<Mismatch> first{};  ///< Nothing only for unlisted work in a version 1 ledger.
};

/// The failures of one tile, with the numbers of the tiles over which they reach.
struct PlacedRegion {
  Range tiles;
  Region region;
};

/// Joins those in neighbouring tiles. The result ascends.
std::vector<Region> join_neighbours(std::vector<PlacedRegion> parts);

/// The regions of the counted tiles within `indices`, for tiles of `level`.
std::vector<Region> failing_regions(const Consensus& consensus, const InputSpec& inputs,
                                    Range indices, unsigned level);

}  // namespace everyn
