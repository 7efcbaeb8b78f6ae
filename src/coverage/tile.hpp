// A tile is one run's result for one block. Small blocks merge until they reach the job's tile
// level, so most tiles have that size, and only the ragged ends of a run are smaller.
#pragma once

#include <memory>
#include <span>

#include "coverage/hosts.hpp"
#include "coverage/mismatch.hpp"
#include "coverage/tally.hpp"

namespace everyn {

/// Which legs did how much of a block, as one small sum modulo 2^32-1. It tells a second run of a
/// block from a copy of the first.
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
  Block block;
  Tally tally{};

  /// The smallest mismatch. Null if there is none, or if a version 1 ledger did not list it.
  std::shared_ptr<const Mismatch> first{};

  /// Those who together worked through the block once.
  HostSet hosts{};

  LegChecksum legs{};

  /// Becomes the parent of itself and its sibling.
  void absorb(const Tile& sibling);

  [[nodiscard]] bool agrees_with(const Tile& other) const {
    return tally.agrees_with(other.tally) && (!first || !other.first || first->n == other.first->n);
  }
};

/// Tiles for the same block, from different runs.
using Runs = std::span<const Tile* const>;

/// Whether they all have the same result.
bool unanimous(Runs runs);

/// How many of them share no host with each other.
std::size_t independent_runs(Runs runs);

/// Calls `visit` with each stretch of neighbours that have the same block.
template <class Tiles, class Visit>
void for_each_same_block(Tiles& tiles, Visit visit) {
  for (auto start = tiles.begin(); start != tiles.end();) {
    const Block block = (*start)->block;
    const auto end =
        std::find_if(start, tiles.end(), [&](const Tile* tile) { return tile->block != block; });
    visit(std::span(start, end));
    start = end;
  }
}

}  // namespace everyn
