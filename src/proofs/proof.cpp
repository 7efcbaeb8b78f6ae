#include "proofs/proof.hpp"

namespace everyn::proofs {

std::vector<Region> regions_of(const std::vector<FailingTile>& tiles, unsigned level,
                               const Describe& describe) {
  std::vector<PlacedRegion> parts;
  for (const auto& [values, count] : tiles)
    parts.push_back({{values.first >> level, values.last >> level}, Region{values, count}});
  std::vector<Region> regions = join_neighbours(std::move(parts));
  for (Region& region : regions) region.first = describe(region.values.first);
  return regions;
}

}  // namespace everyn::proofs
