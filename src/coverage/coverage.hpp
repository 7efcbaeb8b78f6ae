// Everything that was done for a job: a set of tiles, and the mismatches that are worth listing.
//
// Threads, legs, shards and MPI ranks all join their work by adding their tiles to one set, in any
// order and with any repeats. Nothing is decided while adding; consensus.hpp works out which tiles
// count. Indices that were run twice simply have two tiles, so a disagreement is kept like any
// other result.
#pragma once

#include <deque>

#include "coverage/merging.hpp"
#include "coverage/tile_scale.hpp"

namespace everyn {

/// A mismatch, with what is needed to withdraw it if the run that found it stops counting.
struct ListedMismatch {
  Mismatch mismatch;
  std::optional<u64> near{};  ///< Any index of its tile. A version 1 ledger may not know one.
  HostSet hosts{};

  /// Another host has been asked to replay it. A vote may rest on that, so it is kept for good.
  bool replayed = false;
};

class Coverage {
 public:
  explicit Coverage(std::size_t listed = kDefaultListed) : capacity_(listed) {}

  /// Adds a block that was just checked. `listed` holds at least its smallest mismatch.
  void add(Block block, Tally tally, const MismatchList& listed);
  void add(Tile tile) { tiles_.push_back(std::move(tile)); }
  void add(ListedMismatch listed);
  void add(Coverage other);

  /// Marks all of it as done by one host in one leg.
  void credit_to(Host host, std::string_view leg_id);

  /// For the work of one leg.
  void merge(const MergeRules& rules) { merge_tiles(tiles_, rules); }

  /// For the work of any legs. It drops what adds nothing, and merges up to `level` only if there
  /// are too many tiles. `run_twice` holds the indices that two different legs have checked.
  void consolidate(unsigned level, const RangeSet& run_twice);

  /// Forgets the tiles that have none of these indices, and their mismatches.
  void keep_only(const RangeSet& indices);

  /// Drops the work of a host, now and whenever an older copy of it is added again. Its side of
  /// the present disputes is kept as the record of why, and so are its mismatches.
  void drop_host(Host host);

  /// Restores what drop_host() noted before a ledger was saved.
  void note_dropped(const HostSet& hosts, const RangeSet& kept_disputes);

  /// Versions 1 and 2 of the ledger could note that two runs agreed, and keep only one of them.
  void note_double_checked(const RangeSet& indices) { double_checked_before_.add(indices); }
  [[nodiscard]] const RangeSet& double_checked_before() const { return double_checked_before_; }

  /// Lets the list grow to `listed` mismatches, unless it has already had to drop some.
  void widen_list(std::size_t listed);

  /// In tile order after merge() or consolidate().
  [[nodiscard]] const std::deque<Tile>& tiles() const { return tiles_; }
  [[nodiscard]] Tiles in_order() const;

  /// The indices that have any tile, whether or not it counts.
  [[nodiscard]] RangeSet covered() const { return indices_of(in_order()); }

  /// At the ends of all tiles. A second run that keeps to them can be compared with each.
  [[nodiscard]] Cuts cuts() const;

  /// The sum of all tiles. It is a job's result only if no index has two.
  [[nodiscard]] Tally sum() const;

  /// Ascending. Enough that the smallest are still known if any one host's are withdrawn.
  [[nodiscard]] std::vector<ListedMismatch> listed() const;
  [[nodiscard]] std::size_t list_capacity() const { return capacity_; }
  [[nodiscard]] bool list_is_full() const;

  /// The same in any order. After consolidate() there are no more than those.
  [[nodiscard]] const std::vector<ListedMismatch>& sightings() const { return listed_; }

  [[nodiscard]] const HostSet& dropped_hosts() const { return dropped_hosts_; }
  [[nodiscard]] const RangeSet& kept_disputes() const { return kept_disputes_; }

 private:
  void trim_list();

  std::deque<Tile> tiles_;
  std::vector<ListedMismatch> listed_;
  std::size_t capacity_;
  std::size_t listed_after_trim_ = 0;
  HostSet dropped_hosts_;
  RangeSet kept_disputes_;
  RangeSet double_checked_before_;
};

}  // namespace everyn
