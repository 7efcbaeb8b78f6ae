// Keeps the tiles of a ledger few. Joining ledgers is a plain union for as long as that is small,
// so that the order of joining changes nothing. Past that, a host's tiles merge wherever no other
// result would lose its counterpart.
#pragma once

#include <deque>

#include "coverage/tile.hpp"

namespace everyn {

/// Puts them in tile order.
void sort_without_copies(std::deque<Tile>& tiles);

/// False if shrink() would surely do nothing. Both need the tiles in order.
bool may_shrink(const std::deque<Tile>& tiles);

/// No tile grows past `level`, and none that touches the `disputed` indices changes. Outside
/// `run_twice`, a tile within another of its host is an old copy of that work.
void shrink(std::deque<Tile>& tiles, unsigned level, const RangeSet& run_twice,
            const RangeSet& disputed);

}  // namespace everyn
