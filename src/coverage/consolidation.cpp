#include "coverage/consolidation.hpp"

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "coverage/merging.hpp"
#include "coverage/tile_scale.hpp"

namespace everyn {
namespace {

bool are_too_many(const std::deque<Tile>& tiles) {
  constexpr Count kForAnyJob = kMaxTiles + kMaxTiles / 2;
  if (tiles.size() <= kForAnyJob) return false;
  // Each name is stored once, so its address stands for it, and is far quicker to compare.
  std::unordered_set<const std::string*> hosts;
  for (const Tile& tile : tiles) {
    for (const Host host : tile.hosts) hosts.insert(&host.name());
  }
  return tiles.size() > kForAnyJob + kTilesOfHost * hosts.size();
}

template <class IsKept>
void keep_if(std::deque<Tile>& tiles, IsKept is_kept) {
  // Nothing moves until all are judged, as `is_kept` may look back at earlier ones.
  std::vector<Tile*> kept;
  for (Tile& tile : tiles) {
    if (is_kept(tile)) kept.push_back(&tile);
  }
  if (kept.size() < tiles.size()) rearrange(tiles, std::move(kept));
}

// Visits the tiles in order, and finds the larger one of the same host that each lies within.
class OwnOuterTile {
 public:
  const Tile* operator()(const Tile& tile) {
    const Tile*& widest = widest_[tile.hosts];
    if (widest == nullptr || widest->indices.last < tile.indices.last) widest = &tile;
    return widest->indices != tile.indices ? widest : nullptr;
  }

 private:
  std::unordered_map<HostSet, const Tile*, HostSet::Hash> widest_;
};

bool are_of_one_leg(const Tile& a, const Tile& b) {
  return a.legs.times(b.indices.size()) == b.legs.times(a.indices.size());
}

// More runs that agree add little, and would let a ledger grow without end. Those of a host that
// has run the tile before go first.
void drop_surplus_runs(std::deque<Tile>& tiles, const RangeSet& disputed) {
  constexpr std::size_t kMostHosts = 4;
  std::optional<Range> place;
  std::map<HostSet, std::size_t> runs;
  keep_if(tiles, [&](const Tile& tile) {
    if (std::exchange(place, tile.indices) != tile.indices) runs.clear();
    return (++runs[tile.hosts] <= 2 && runs.size() <= kMostHosts) ||
           disputed.overlaps(tile.indices);
  });
}

}  // namespace

void sort_without_copies(std::deque<Tile>& tiles) {
  if (!std::ranges::is_sorted(tiles, in_tile_order)) {
    std::vector<Tile*> order;
    for (Tile& tile : tiles) order.push_back(&tile);
    rearrange(tiles, std::move(order));
  }
  const auto copies = std::ranges::unique(tiles, [](const Tile& a, const Tile& b) {
    return a.indices == b.indices && a.hosts == b.hosts && a.legs == b.legs && a.agrees_with(b);
  });
  tiles.erase(copies.begin(), copies.end());
}

bool may_shrink(const std::deque<Tile>& tiles) {
  OwnOuterTile outer_of;
  return are_too_many(tiles) ||
         std::ranges::any_of(tiles, [&](const Tile& tile) { return outer_of(tile) != nullptr; });
}

void shrink(std::deque<Tile>& tiles, unsigned level, const RangeSet& run_twice,
            const RangeSet& disputed) {
  OwnOuterTile outer_of;
  keep_if(tiles, [&](const Tile& tile) {
    const Tile* const outer = outer_of(tile);
    return outer == nullptr || disputed.overlaps(outer->indices) ||
           (run_twice.overlaps(tile.indices) && !are_of_one_leg(tile, *outer));
  });
  if (!are_too_many(tiles)) return;
  drop_surplus_runs(tiles, disputed);
  MergeRules rules{
      [&](Count covered) { return std::min(level, level_for_tiles(covered, kTilesOfHost)); },
      Cuts::between_hosts(tiles), disputed};
  merge_tiles(tiles, rules);
  rules.fills_between_cuts = true;
  if (are_too_many(tiles)) merge_tiles(tiles, rules);
}

}  // namespace everyn
