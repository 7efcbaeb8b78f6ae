// Compares the results that different runs have for the same indices. Results that agree form a
// side, and a side has one vote for each of them that shares no host with the others. A side with
// two votes, and more than any other, wins. With one bad host, such a side is always right.
#pragma once

#include <map>

#include "coverage/tile.hpp"

namespace everyn {

/// One result for all the indices of a vote: that of a tile, or of several together.
struct Voter {
  HostSet hosts;
  Tiles tiles{};
  LegChecksum legs{};

  /// If this is true of a wrong result, it does not tell which tile or host is wrong.
  [[nodiscard]] bool is_joint() const { return hosts.size() > 1 && tiles.size() > 1; }
};

using Voters = std::vector<Voter>;

/// How many of the side's results share no host with each other, nor with `dropped`.
std::size_t votes_of(const Voters& side, const HostSet& dropped = {});

struct Vote {
  Range indices;
  std::vector<Voters> sides{};

  /// Hosts that are on no side, and whose run would change nothing all the same.
  HostSet others{};

  /// Null while no side has a majority.
  [[nodiscard]] const Voters* winner(const HostSet& dropped) const;

  /// Those of all sides.
  [[nodiscard]] HostSet hosts() const;

  /// Those that have given a result of their own, so that another run of theirs is no new vote.
  [[nodiscard]] HostSet barred() const;
};

/// A vote on each tile's indices for which there is a second result, whether or not it agrees, and
/// one for each tile that a part of it plainly contradicts. `tiles` are in tile order.
std::vector<Vote> votes_on_tiles(const Tiles& tiles, const HostSet& dropped);

/// One voter for each host whose tiles `fill` the indices, and one for the other hosts together.
/// `fill` picks from the tiles those that do it, or none.
template <class Fill>
Voters voters_among(const Tiles& tiles, const HostSet& dropped, Fill fill) {
  std::map<HostSet, Tiles> by_host;
  for (const Tile* tile : tiles) by_host[tile->hosts].push_back(tile);
  Voters voters;
  for (auto& [hosts, own] : by_host) {
    if (Tiles chosen = fill(own); !chosen.empty()) {
      voters.push_back({hosts, std::move(chosen)});
      own.clear();
    }
  }
  Tiles rest;
  std::ranges::copy_if(tiles, std::back_inserter(rest), [&](const Tile* tile) {
    return !by_host[tile->hosts].empty() && !tile->hosts.overlaps(dropped);
  });
  if (Voter joint{{}, fill(rest)}; !joint.tiles.empty()) {
    for (const Tile* tile : joint.tiles) joint.hosts.add(tile->hosts);
    voters.push_back(std::move(joint));
  }
  return voters;
}

}  // namespace everyn
