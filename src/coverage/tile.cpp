#include "coverage/tile.hpp"

#include <tuple>

#include "base/contract.hpp"

namespace everyn {

LegChecksum LegChecksum::of(std::string_view leg_id) {
  u64 mark = 0;
  for (const char c : leg_id) mark = mix(mark + static_cast<unsigned char>(c));
  return LegChecksum(mark);
}

void Tile::absorb(const Tile& next) {
  ensure(Count{indices.last} + 1 == next.indices.first, "only neighbouring tiles merge");
  const bool first_is_known =
      (first || tally.mismatches == 0) && (next.first || next.tally.mismatches == 0);
  if (!first_is_known) {
    first = nullptr;
  } else if (next.first && (!first || next.first->n < first->n)) {
    first = next.first;
  }
  indices.last = next.indices.last;
  tally += next.tally;
  hosts.add(next.hosts);
  legs += next.legs;
}

bool in_tile_order(const Tile& a, const Tile& b) {
  if (a.indices != b.indices) return starts_before(a.indices, b.indices);
  return std::tie(a.hosts, a.legs, b.tally.failing.known, a.tally.digest) <
         std::tie(b.hosts, b.legs, a.tally.failing.known, b.tally.digest);
}

RangeSet indices_of(const Tiles& tiles) {
  std::vector<Range> ranges;
  for (const Tile* tile : tiles) ranges.push_back(tile->indices);
  return RangeSet::of(std::move(ranges));
}

Tiles TileCursor::overlapping(Range range) {
  for (; !ahead_.empty() && ahead_.front()->indices.first < range.first; ahead_ = ahead_.subspan(1))
    begun_.push_back(ahead_.front());
  std::erase_if(begun_, [&](const Tile* tile) { return tile->indices.last < range.first; });
  Tiles found = begun_;
  for (const Tile* tile : ahead_) {
    if (tile->indices.first > range.last) break;
    found.push_back(tile);
  }
  return found;
}

}  // namespace everyn
