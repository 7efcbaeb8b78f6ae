// Everything that was done for a job: a set of tiles, and the mismatches that are worth listing.
//
// Threads, legs, shards and MPI ranks all join their work by adding their tiles to one set, in any
// order and with any repeats. Nothing is decided while adding. consolidate() then merges small
// blocks into tiles, and consensus.hpp works out which tiles count. A block that was run twice
// simply has two tiles, so a disagreement is kept like any other result.
#pragma once

#include <deque>
#include <set>

#include "base/range_set.hpp"
#include "coverage/tile.hpp"

namespace everyn {

/// A mismatch, with what is needed to withdraw it if the run that found it stops counting.
struct ListedMismatch {
  Mismatch mismatch;
  std::optional<u64> index{};  ///< Any index of its tile. A version 1 ledger may not know one.
  HostSet hosts{};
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

  /// Merges sibling blocks up to `level`, drops copies, and notes where two runs agree.
  /// `run_twice` holds the indices that two different legs have checked. `kept_whole` holds blocks
  /// that must merge no further, because they are still to be compared with tiles kept elsewhere.
  void consolidate(unsigned level, const RangeSet& run_twice = {},
                   const std::set<Block>& kept_whole = {});

  /// Drops the work of a host, now and whenever an older copy of it is added again. Its side of
  /// the present disputes is kept as the record of why, and its mismatches until they are outvoted.
  void drop_host(Host host);

  /// Restores what drop_host() noted before a ledger was saved.
  void note_dropped(const HostSet& hosts, const RangeSet& kept_disputes);

  /// Restores what consolidate() noted before a ledger was saved.
  void note_agreement(const RangeSet& double_checked, const RangeSet& cross_checked);

  /// Lets the list grow to `listed` mismatches, unless it has already had to drop some.
  void widen_list(std::size_t listed);

  /// After consolidate(), in the order of their blocks.
  [[nodiscard]] const std::deque<Tile>& tiles() const { return tiles_; }

  /// The indices that have any tile, whether or not it counts.
  [[nodiscard]] RangeSet covered() const;

  /// The sum of all tiles. It is a job's result only if no index has two.
  [[nodiscard]] Tally sum() const;

  /// Ascending. Enough that the smallest are still known if any one host's are withdrawn.
  [[nodiscard]] std::vector<ListedMismatch> listed() const;
  [[nodiscard]] std::size_t list_capacity() const { return capacity_; }
  [[nodiscard]] bool list_is_full() const;

  [[nodiscard]] const HostSet& dropped_hosts() const { return dropped_hosts_; }
  [[nodiscard]] const RangeSet& kept_disputes() const { return kept_disputes_; }

  /// The indices on which two runs were compared and agreed.
  [[nodiscard]] const RangeSet& double_checked() const { return double_checked_; }

  /// The same for runs by different hosts.
  [[nodiscard]] const RangeSet& cross_checked() const { return cross_checked_; }

 private:
  std::deque<Tile> tiles_;
  std::vector<ListedMismatch> listed_;
  std::size_t capacity_;
  std::size_t listed_after_trim_ = 0;
  HostSet dropped_hosts_;
  RangeSet kept_disputes_;
  RangeSet double_checked_;
  RangeSet cross_checked_;
};

}  // namespace everyn
