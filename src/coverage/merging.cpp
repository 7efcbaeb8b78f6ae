#include "coverage/merging.hpp"

#include <unordered_map>

namespace everyn {
namespace {

Count end_of(Range range) { return Count{range.last} + 1; }

bool are_siblings(Range low, Range high) {
  return low.size() == high.size() && (low.size() & (low.size() - 1)) == 0 &&
         low.first % (2 * low.size()) == 0;
}

// The tiles follow each other without a gap, and may all merge.
void merge_stretch(std::span<Tile* const> stretch, bool into_one, std::vector<Tile*>& merged) {
  const std::size_t start = merged.size();
  for (Tile* tile : stretch) {  // NOLINT(misc-const-correctness): it goes into `merged`
    while (merged.size() > start &&
           (into_one || are_siblings(merged.back()->indices, tile->indices))) {
      merged.back()->absorb(*tile);
      tile = merged.back();
      merged.pop_back();
    }
    merged.push_back(tile);
  }
}

void merge_own(const std::vector<Tile*>& own, const MergeRules& rules, std::vector<Tile*>& merged) {
  std::vector<Range> ranges;
  for (const Tile* tile : own) ranges.push_back(tile->indices);
  const Count largest = Count{1} << rules.level(RangeSet::of(ranges).count());
  const RangeSet repeated = RangeSet::overlaps_of(std::move(ranges));
  const auto is_cut = [&](Count index) { return index % largest == 0 || rules.cuts.at(index); };
  const auto is_free = [&](Range range) {
    return range.first / largest == range.last / largest && !repeated.overlaps(range) &&
           !rules.kept_apart.overlaps(range);
  };
  const auto stay_apart = [&](const Tile* low, const Tile* high) {
    return end_of(low->indices) != high->indices.first || is_cut(high->indices.first) ||
           !is_free(low->indices) || !is_free(high->indices);
  };
  for (auto start = own.begin(); start != own.end();) {
    const auto last = std::min(std::adjacent_find(start, own.end(), stay_apart), own.end() - 1);
    const bool fills = is_cut((*start)->indices.first) && is_cut(end_of((*last)->indices));
    merge_stretch({start, last + 1}, rules.fills_between_cuts && fills, merged);
    start = last + 1;
  }
}

}  // namespace

Cuts::Cuts(const std::vector<Range>& ranges) {
  for (const Range range : ranges) places_.insert(places_.end(), {range.first, end_of(range)});
  std::ranges::sort(places_);
  places_.erase(std::ranges::unique(places_).begin(), places_.end());
}

Cuts Cuts::between_hosts(const std::deque<Tile>& tiles) {
  using TileEnd = std::pair<Count, const Tile*>;
  std::vector<TileEnd> ends;
  for (const Tile& tile : tiles)
    ends.insert(ends.end(), {{tile.indices.first, &tile}, {end_of(tile.indices), &tile}});
  std::ranges::sort(ends, {}, &TileEnd::first);
  Cuts cuts;
  for (auto start = ends.begin(); start != ends.end();) {
    const auto end =
        std::find_if(start, ends.end(), [&](const TileEnd& e) { return e.first != start->first; });
    const Tile& one = *start->second;
    const Tile& other = *(end - 1)->second;
    if (end - start > 2 || one.hosts != other.hosts) cuts.places_.push_back(start->first);
    start = end;
  }
  return cuts;
}

bool Cuts::at(Count index) const { return std::ranges::binary_search(places_, index); }

std::vector<Range> Cuts::pieces_of(Range range) const {
  std::vector<Range> pieces{range};
  for (auto cut = std::ranges::upper_bound(places_, Count{range.first});
       cut != places_.end() && *cut <= range.last; ++cut) {
    pieces.back().last = static_cast<u64>(*cut - 1);
    pieces.push_back({static_cast<u64>(*cut), range.last});
  }
  return pieces;
}

void rearrange(std::deque<Tile>& tiles, std::vector<Tile*> kept) {
  sort_tiles(kept);
  std::deque<Tile> sorted;
  for (Tile* tile : kept) sorted.push_back(std::move(*tile));
  tiles = std::move(sorted);
}

void merge_tiles(std::deque<Tile>& tiles, const MergeRules& rules) {
  std::unordered_map<HostSet, std::vector<Tile*>, HostSet::Hash> by_host;
  for (Tile& tile : tiles) by_host[tile.hosts].push_back(&tile);
  std::vector<Tile*> merged;
  for (auto& [hosts, own] : by_host) {
    sort_tiles(own);
    merge_own(own, rules, merged);
  }
  rearrange(tiles, std::move(merged));
}

}  // namespace everyn
