// Works out which of a job's tiles count. A tile does not count while it touches an open dispute,
// nor if its host has been outvoted anywhere in the job. None of this is stored: it follows from
// the tiles and the mismatches, so any two ledgers with the same ones give the same report.
#pragma once

#include <set>

#include "coverage/witness.hpp"

namespace everyn {

/// Indices for which two runs have different results.
struct Dispute {
  Range indices;
  HostSet hosts;
  HostSet outvoted;  ///< Empty until it is settled.
  bool settled = false;
  HostSet barred{};  ///< The hosts whose run of the indices would not help to settle it.
};

/// It points into the coverage, which must outlive it.
class Consensus {
 public:
  explicit Consensus(const Coverage& coverage);
  explicit Consensus(Coverage&&) = delete;

  /// Ascending, and no two overlap.
  [[nodiscard]] const Tiles& counted() const { return counted_; }
  [[nodiscard]] const RangeSet& covered() const { return covered_; }

  /// Those that could count, in tile order. Where they overlap, they are further runs.
  [[nodiscard]] const Tiles& standing() const { return standing_; }

  /// The counted tile that holds the index, or null.
  [[nodiscard]] const Tile* tile_at(u64 index) const;

  /// `range`, widened so that it cuts through no counted tile.
  [[nodiscard]] Range widened(Range range) const;

  /// The sum of the counted tiles within `range`.
  [[nodiscard]] Tally tally(Range range = {0, kMaxU64}) const;

  /// The smallest mismatches of the counted tiles within `range`, ascending.
  [[nodiscard]] std::vector<Mismatch> mismatches(Range range = {0, kMaxU64}) const;

  /// Those that have not been outvoted, whether or not their tiles count. Ascending.
  [[nodiscard]] const std::vector<Witness>& witnesses() const { return witnesses_; }

  /// Whether two hosts have seen it.
  [[nodiscard]] bool is_confirmed(const Witness& witness) const;

  /// Ascending.
  [[nodiscard]] const std::vector<Dispute>& disputes() const { return disputes_; }

  /// What does not count until those are settled.
  [[nodiscard]] const RangeSet& in_open_dispute() const { return in_open_dispute_; }

  [[nodiscard]] const HostSet& outvoted() const { return outvoted_; }

  /// For each of those hosts, the indices of one vote that it lost.
  [[nodiscard]] const RangeSet& lost_votes() const { return lost_votes_; }

  /// Those that are outvoted or dropped.
  [[nodiscard]] const HostSet& distrusted() const { return distrusted_; }

  /// Those who shared a tile that lost, in a version 1 or 2 ledger. One of them is bad, so their
  /// work counts only where another host agrees with it.
  [[nodiscard]] const HostSet& suspects() const { return suspects_; }

  /// What only distrusted hosts and suspects have checked.
  [[nodiscard]] const RangeSet& discounted() const { return discounted_; }

  /// What a second run has checked of tiles that it has not finished, so nothing was compared.
  [[nodiscard]] const RangeSet& uncompared() const { return uncompared_; }

  /// What is counted and was found the same by two runs, and by two different hosts.
  [[nodiscard]] const RangeSet& double_checked() const { return double_checked_; }
  [[nodiscard]] const RangeSet& cross_checked() const { return cross_checked_; }

  /// The hosts that have a tile whose result has been compared with another host's.
  [[nodiscard]] const HostSet& compared_hosts() const { return compared_; }

 private:
  [[nodiscard]] bool stands(const Tile& tile) const;
  [[nodiscard]] Voters standing_part(Voters side) const;
  void count_votes(const std::vector<Vote>& votes);
  void judge(const Vote& vote);
  void judge(const Witness& witness);
  void note_dispute(const Vote& vote, bool settled, HostSet barred);
  void list_each_dispute_once();
  void note_agreement(const std::vector<Vote>& votes);
  void choose_counted(const Tiles& tiles);

  const Coverage* coverage_;
  std::set<const Tile*> lost_;
  Tiles standing_;
  Tiles counted_;
  RangeSet covered_;
  std::vector<Witness> witnesses_;
  std::vector<Dispute> disputes_;
  RangeSet open_;
  RangeSet in_open_dispute_;
  RangeSet lost_votes_;
  HostSet outvoted_;
  HostSet distrusted_;
  HostSet suspects_;
  HostSet compared_;
  RangeSet discounted_;
  RangeSet uncompared_;
  RangeSet double_checked_;
  RangeSet cross_checked_;
};

}  // namespace everyn
