// Sets of 64-bit values that are mostly long runs, such as the finished part of a job.
#pragma once

#include <vector>

#include "base/types.hpp"

namespace everyn {

/// A set of values, held as ascending ranges that neither touch nor overlap.
class RangeSet {
 public:
  RangeSet() = default;
  explicit RangeSet(Range range) : ranges_{range} {}

  /// The union of ranges in any order, in n log n time.
  static RangeSet of(std::vector<Range> ranges);

  /// The values that lie in two or more of the ranges.
  static RangeSet overlaps_of(std::vector<Range> ranges);

  void add(Range range);
  void add(const RangeSet& other);

  [[nodiscard]] RangeSet without(const RangeSet& other) const;
  [[nodiscard]] RangeSet within(const RangeSet& other) const { return without(without(other)); }
  [[nodiscard]] bool contains(const RangeSet& other) const { return other.without(*this).empty(); }
  [[nodiscard]] bool contains(u64 value) const { return overlaps({value, value}); }
  [[nodiscard]] bool overlaps(Range range) const;

  /// The value with `rank` members below it. Needs rank < count().
  [[nodiscard]] u64 at(Count rank) const;
  [[nodiscard]] Count count() const;
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

  friend bool operator==(const RangeSet&, const RangeSet&) = default;

 private:
  std::vector<Range> ranges_;
};

}  // namespace everyn
