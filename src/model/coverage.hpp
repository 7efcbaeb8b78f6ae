// What is done. A tally cannot be split, so work comes in aligned powers of two: any two blocks
// are nested or disjoint, and siblings merge. Threads, legs, shards and ranks share this union.
#pragma once

#include <compare>
#include <map>

#include "base/errors.hpp"
#include "model/mismatch.hpp"
#include "base/range_set.hpp"
#include "model/tally.hpp"

namespace everyn {

/// 2^level indices, starting at a multiple of 2^level.
struct Block {
  u64 first = 0;
  unsigned level = 0;

  /// The largest block, up to `max_level`, that starts `range` and lies within it.
  static Block starting(Range range, unsigned max_level = 64);

  [[nodiscard]] constexpr Range range() const { return {first, first | low_mask(level)}; }
  [[nodiscard]] constexpr Block parent() const { return {first & ~low_mask(level + 1), level + 1}; }
  friend constexpr auto operator<=>(Block, Block) = default;
};

/// Two results for the same indices cannot both be right.
class Disagreement : public RunError {
 public:
  explicit Disagreement(Range indices);
  [[nodiscard]] Range indices() const { return indices_; }

 private:
  Range indices_;
};

class Coverage {
 public:
  explicit Coverage(std::size_t listed = kDefaultListed) : mismatches_(listed) {}

  /// A block that is already covered counts once. Throws Disagreement if its tally contradicts
  /// what is there.
  void add(Block block, Tally tally);
  void add(const MismatchList& mismatches) { mismatches_.add(mismatches); }
  void add(const Coverage& other);

  /// `range`, widened so that it cuts through no block.
  [[nodiscard]] Range widened(Range range) const;

  /// The sum over the blocks that lie within `range`.
  [[nodiscard]] Tally tally(Range range = {0, kMaxU64}) const;
  [[nodiscard]] RangeSet covered() const;

  [[nodiscard]] const std::map<Block, Tally>& blocks() const { return blocks_; }
  [[nodiscard]] const MismatchList& mismatches() const { return mismatches_; }

 private:
  using Entry = std::map<Block, Tally>::const_iterator;
  [[nodiscard]] Entry holder_of(u64 index) const;

  std::map<Block, Tally> blocks_;
  MismatchList mismatches_;
};

}  // namespace everyn
