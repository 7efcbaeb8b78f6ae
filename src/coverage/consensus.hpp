// Works out which of a job's tiles count. A tile does not count while its block is disputed, nor
// if a host that worked on it has been outvoted anywhere in the job. None of this is stored: it
// follows from the tiles, so any two ledgers with the same tiles give the same report.
#pragma once

#include "coverage/coverage.hpp"

namespace everyn {

/// A block for which two runs have different results.
struct Dispute {
  Range indices;
  HostSet hosts;
  HostSet outvoted;  ///< Empty until it is settled.
  bool settled = false;
  HostSet barred{};  ///< The hosts whose run of the block would not help to settle it.
};

/// A block whose result counts.
struct CountedTile {
  const Tile* tile = nullptr;
  std::size_t runs = 1;  ///< By hosts that are trusted.
};

/// It points into the coverage, which must outlive it and must have been consolidated.
class Consensus {
 public:
  explicit Consensus(const Coverage& coverage);
  explicit Consensus(Coverage&&) = delete;

  /// Those that are outvoted or dropped. The coverage need not be consolidated.
  static HostSet distrusted_hosts(const Coverage& coverage);

  /// Ascending, and no two overlap.
  [[nodiscard]] const std::vector<CountedTile>& counted() const { return counted_; }
  [[nodiscard]] const RangeSet& covered() const { return covered_; }

  /// The counted tile that holds the index, or null.
  [[nodiscard]] const Tile* tile_at(u64 index) const;

  /// `range`, widened so that it cuts through no counted tile.
  [[nodiscard]] Range widened(Range range) const;

  /// The sum of the counted tiles within `range`.
  [[nodiscard]] Tally tally(Range range = {0, kMaxU64}) const;

  /// The smallest mismatches of the counted tiles within `range`, ascending.
  [[nodiscard]] std::vector<Mismatch> mismatches(Range range = {0, kMaxU64}) const;

  /// Ascending.
  [[nodiscard]] const std::vector<Dispute>& disputes() const { return disputes_; }
  [[nodiscard]] const HostSet& outvoted() const { return outvoted_; }
  [[nodiscard]] const HostSet& distrusted() const { return distrusted_; }

  /// What only distrusted hosts have checked.
  [[nodiscard]] const RangeSet& discounted() const { return discounted_; }

  /// What a second run has checked of tiles that it has not finished, so nothing was compared.
  [[nodiscard]] const RangeSet& uncompared() const { return uncompared_; }

  /// What is counted and was found the same by two runs, and by two different hosts.
  [[nodiscard]] const RangeSet& double_checked() const { return double_checked_; }
  [[nodiscard]] const RangeSet& cross_checked() const { return cross_checked_; }

 private:
  const Coverage* coverage_;
  std::vector<CountedTile> counted_;
  RangeSet covered_;
  std::vector<Dispute> disputes_;
  HostSet outvoted_;
  HostSet distrusted_;
  RangeSet discounted_;
  RangeSet uncompared_;
  RangeSet double_checked_;
  RangeSet cross_checked_;
};

}  // namespace everyn
