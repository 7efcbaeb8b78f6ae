// How large tiles grow. Larger ones keep a ledger small. Smaller ones place a failure more exactly,
// and let a small re-check visit every host.
#pragma once

#include "inputs/block.hpp"

namespace everyn {

/// A run of a whole job keeps between half this many whole tiles and this many.
inline constexpr Count kMaxTiles = 2048;

/// The same for any one host's work, so that a tile is at most 1/24 of it.
inline constexpr Count kTilesOfHost = 48;

/// The level at which `size` indices make at most `tiles` whole blocks.
constexpr unsigned level_for_tiles(Count size, Count tiles = kMaxTiles) {
  unsigned level = 0;
  while (size >> level > tiles) ++level;
  return level;
}

/// The level for work of `size` indices, of which `done` are finished. Work that has only begun
/// keeps finer tiles, down to a page, because it may never be finished.
constexpr unsigned tile_level(Count size, Count done, Count tiles = kMaxTiles) {
  return std::min(level_for_tiles(size, tiles), std::max(kPageBits, level_for_tiles(done, tiles)));
}

/// What sets the size of one leg's tiles.
struct TileScale {
  Count job_size = kWholeDomain;
  Count covered_before = 0;
  u64 shards = 1;                     ///< One of several keeps only its share of the job's tiles.
  Count work_of_host = kWholeDomain;  ///< What the leg has planned for each of its hosts.

  /// For the job, once the leg has finished so much.
  [[nodiscard]] constexpr unsigned job_level(Count finished) const {
    const Count covered = covered_before + finished;
    return tile_level(job_size, covered > job_size / shards ? job_size : covered * shards);
  }

  /// For a host that did `own` of that.
  [[nodiscard]] constexpr unsigned host_level(Count finished, Count own) const {
    return std::min(job_level(finished), tile_level(work_of_host, own, kTilesOfHost));
  }
};

}  // namespace everyn
