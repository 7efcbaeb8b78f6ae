#include "coverage/regions.hpp"

namespace everyn {
namespace {

Region region_of(const Tile& tile, const InputSpec& inputs) {
  Region region{.values = inputs.kind == InputKind::range ? tile.indices : inputs.range,
                .mismatches = tile.tally.mismatches};
  if (tile.tally.failing.known)
    region.values = {tile.tally.failing.smallest, tile.tally.failing.largest};
  if (tile.first) {
    region.first = *tile.first;
    region.values.first = tile.first->n;
  }
  return region;
}

}  // namespace

std::vector<Region> join_neighbours(std::vector<PlacedRegion> parts) {
  std::ranges::stable_sort(parts, {}, [](const PlacedRegion& part) {
    return std::pair(part.tiles.first, part.region.values.first);
  });
  std::vector<Region> regions;
  u64 last_tile = 0;
  for (auto& [tiles, region] : parts) {
    if (regions.empty() || tiles.first > Count{last_tile} + 1) {
      regions.push_back(std::move(region));
    } else {
      Region& run = regions.back();
      run.values.last = std::max(run.values.last, region.values.last);
      run.mismatches += region.mismatches;
    }
    last_tile = std::max(last_tile, tiles.last);
  }
  return regions;
}

std::vector<Region> failing_regions(const Consensus& consensus, const InputSpec& inputs,
                                    Range indices, unsigned level) {
  // Scattered inputs put distant N into neighbouring tiles, so there the N themselves say what is
  // near.
  const bool scattered = inputs.kind == InputKind::spread || inputs.kind == InputKind::random;
  const unsigned shift = scattered ? level_for_tiles(inputs.range.size()) : level;
  // Tiles below the level are added up first, so that regions do not depend on how a job was run.
  std::vector<Tile> sums;
  for (const Tile* tile : consensus.counted()) {
    if (!indices.contains(tile->indices)) continue;
    const bool goes_on = !sums.empty() && sums.back().indices.last + 1 == tile->indices.first &&
                         sums.back().indices.first >> level == tile->indices.last >> level;
    goes_on ? sums.back().absorb(*tile) : sums.push_back(*tile);
  }
  std::vector<PlacedRegion> parts;
  for (const Tile& tile : sums) {
    if (tile.tally.mismatches == 0) continue;
    Region region = region_of(tile, inputs);
    const Range place = scattered || inputs.kind == InputKind::range ? region.values : tile.indices;
    parts.push_back({{place.first >> shift, place.last >> shift}, std::move(region)});
  }
  return join_neighbours(std::move(parts));
}

}  // namespace everyn
