// A tile is one host's result for a run of indices. Workers finish small blocks, and those of one
// host merge until they reach the size that tile_scale.hpp sets. Work of two hosts never merges, so
// a vote or a redo touches only the host that it is about.
#pragma once

#include <memory>
#include <span>

#include "base/range_set.hpp"
#include "coverage/hosts.hpp"
#include "coverage/mismatch.hpp"
#include "coverage/tally.hpp"

namespace everyn {

/// Which legs did how much of a tile, as one small sum modulo 2^32-1. It tells a second run of a
/// tile from a copy of the first.
class LegChecksum {
 public:
  LegChecksum() = default;
  explicit LegChecksum(u128 value) : value_(static_cast<u64>(value % 0xFFFFFFFFU)) {}

  /// For one index that this leg checked.
  static LegChecksum of(std::string_view leg_id);

  [[nodiscard]] LegChecksum times(Count indices) const { return LegChecksum(indices * value_); }
  LegChecksum& operator+=(LegChecksum other) { return *this = LegChecksum(value_ + other.value_); }

  [[nodiscard]] u64 value() const { return value_; }
  friend auto operator<=>(LegChecksum, LegChecksum) = default;

 private:
  u64 value_ = 0;
};

struct Tile {
  Range indices;
  Tally tally{};

  /// The smallest mismatch. Null if there is none, or if a version 1 ledger did not list it.
  std::shared_ptr<const Mismatch> first{};

  /// Its author. Versions 1 and 2 of the ledger let several hosts share a tile, and so does a sum.
  HostSet hosts{};

  LegChecksum legs{};

  /// Adds the tile that starts where this one ends.
  void absorb(const Tile& next);

  [[nodiscard]] bool agrees_with(const Tile& other) const {
    return tally.agrees_with(other.tally) && (!first || !other.first || first->n == other.first->n);
  }
};

/// Ascending, with a range before those that it contains.
constexpr bool starts_before(Range a, Range b) {
  return a.first != b.first ? a.first < b.first : a.last > b.last;
}

/// By their indices. Of two copies the better informed comes first.
bool in_tile_order(const Tile& a, const Tile& b);

using Tiles = std::vector<const Tile*>;

/// Into tile order.
template <class TilePointer>
void sort_tiles(std::vector<TilePointer>& tiles) {
  // Tiles are large and scattered, so most comparisons must do without them.
  using Keyed = std::pair<u64, TilePointer>;
  std::vector<Keyed> keyed;
  for (TilePointer tile : tiles) keyed.emplace_back(tile->indices.first, tile);
  std::ranges::stable_sort(keyed, [](const Keyed& a, const Keyed& b) {
    return a.first != b.first ? a.first < b.first : in_tile_order(*a.second, *b.second);
  });
  std::ranges::transform(keyed, tiles.begin(), &Keyed::second);
}

/// The indices that have any of the tiles.
RangeSet indices_of(const Tiles& tiles);

/// Finds the tiles that overlap each of a series of ranges, in linear time.
class TileCursor {
 public:
  /// `tiles` are in tile order, and outlive the cursor.
  explicit TileCursor(const Tiles& tiles) : ahead_(tiles) {}

  /// In tile order. `range` must not start below the one before.
  Tiles overlapping(Range range);

 private:
  std::span<const Tile* const> ahead_;
  Tiles begun_;
};

}  // namespace everyn
