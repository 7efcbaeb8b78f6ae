// Adds up neighbouring tiles of one host. A sum cannot be split again, so no merge crosses a place
// at which a result is still to be compared with another.
#pragma once

#include <deque>
#include <functional>

#include "coverage/tile.hpp"

namespace everyn {

/// Places between two indices, each named by the index after it.
class Cuts {
 public:
  Cuts() = default;

  /// At both ends of each range.
  explicit Cuts(const std::vector<Range>& ranges);

  /// Where a tile ends or starts, unless it only meets the next of the same host.
  static Cuts between_hosts(const std::deque<Tile>& tiles);

  [[nodiscard]] bool empty() const { return places_.empty(); }
  [[nodiscard]] bool at(Count index) const;

  /// The range in ascending pieces, none of which crosses a cut.
  [[nodiscard]] std::vector<Range> pieces_of(Range range) const;

 private:
  std::vector<Count> places_;  ///< Ascending.
};

struct MergeRules {
  /// For the tiles of a host, given how much they cover. None grows past an aligned block of it.
  std::function<unsigned(Count covered)> level;

  Cuts cuts{};
  RangeSet kept_apart{};  ///< Tiles that touch these indices stay as they are.

  /// Only blocks are sure to fit with those of any other run. But what fills the room between two
  /// cuts has its neighbours already, so it can be one tile, however ragged its ends.
  bool fills_between_cuts = false;
};

/// Leaves only the `kept` ones, in tile order.
void rearrange(std::deque<Tile>& tiles, std::vector<Tile*> kept);

/// Leaves the tiles in tile order.
void merge_tiles(std::deque<Tile>& tiles, const MergeRules& rules);

}  // namespace everyn
