#include "coverage/witness.hpp"

#include <set>

namespace everyn {
namespace {

bool has_no_room_for(const Witness& witness, const Tile& tile) {
  return witness.mismatch != nullptr ? !tile.tally.has_room_for(witness.mismatch->n)
                                     : tile.tally.mismatches == 0;
}

bool has_seen(const Witness& witness, const Tile& tile) {
  if (witness.mismatch == nullptr) return witness.vote.indices.contains(tile.indices);
  const u64 n = witness.mismatch->n;
  return (tile.first && tile.first->n == n) ||
         (tile.tally.failing.known && tile.tally.failing.largest == n);
}

void hear(Witness& witness, const Tiles& overlapping, const HostSet& dropped) {
  for (const Tile* tile : overlapping) {
    if (has_no_room_for(witness, *tile)) {
      witness.denying.push_back(tile);
    } else if (has_seen(witness, *tile)) {
      witness.vote.sides.front().push_back({tile->hosts, {tile}});
    }
  }
  const RangeSet indices(witness.vote.indices);
  witness.vote.sides.back() = voters_among(witness.denying, dropped, [&](const Tiles& some) {
    return indices_of(some).contains(indices) ? some : Tiles();
  });
}

}  // namespace

std::vector<Witness> witnesses_of(const Coverage& coverage, const Tiles& tiles) {
  std::map<Range, Witness, decltype(&starts_before)> exact(starts_before);
  std::map<HostSet, std::set<u64>> placed_by;
  const auto note = [&](const Mismatch& mismatch, const HostSet& hosts) {
    if (!mismatch.index) return;
    const Range place{*mismatch.index, *mismatch.index};
    Witness& witness =
        exact.try_emplace(place, Witness{&mismatch, {place, std::vector<Voters>(2)}}).first->second;
    if (placed_by[hosts].insert(place.first).second) witness.vote.sides.front().push_back({hosts});
  };
  for (const Tile* tile : tiles) {
    if (tile->first) note(*tile->first, tile->hosts);
  }
  for (const ListedMismatch& listed : coverage.sightings()) note(listed.mismatch, listed.hosts);

  std::vector<Witness> witnesses;
  for (const Tile* tile : tiles) {
    if (tile->tally.mismatches == 0) continue;
    const std::set<u64>& placed = placed_by[tile->hosts];
    const auto known = static_cast<Count>(std::distance(placed.lower_bound(tile->indices.first),
                                                        placed.upper_bound(tile->indices.last)));
    const bool is_new = witnesses.empty() || witnesses.back().vote.indices != tile->indices;
    if (is_new && known < tile->tally.mismatches)
      witnesses.push_back({nullptr, {tile->indices, std::vector<Voters>(2)}});
  }
  for (auto& [place, witness] : exact) witnesses.push_back(std::move(witness));
  std::ranges::stable_sort(witnesses, starts_before,
                           [](const Witness& witness) { return witness.vote.indices; });
  TileCursor cursor(tiles);
  for (Witness& witness : witnesses)
    hear(witness, cursor.overlapping(witness.vote.indices), coverage.dropped_hosts());
  return witnesses;
}

}  // namespace everyn
