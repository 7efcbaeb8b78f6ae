#include "base/range_set.hpp"

#include <stdexcept>

namespace everyn {

RangeSet RangeSet::of(std::vector<Range> ranges) {
  if (!std::ranges::is_sorted(ranges, {}, &Range::first))
    std::ranges::sort(ranges, {}, &Range::first);
  RangeSet set;
  for (const Range range : ranges) set.add(range);
  return set;
}

RangeSet RangeSet::overlaps_of(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  RangeSet twice;
  std::optional<u64> reached;
  for (const Range range : ranges) {
    if (reached && *reached >= range.first)
      twice.add(Range{range.first, std::min(range.last, *reached)});
    reached = std::max(reached.value_or(0), range.last);
  }
  return twice;
}

bool RangeSet::overlaps(Range range) const {
  const auto next =
      std::ranges::partition_point(ranges_, [&](Range r) { return r.last < range.first; });
  return next != ranges_.end() && next->first <= range.last;
}

void RangeSet::add(Range range) {
  const auto first = std::ranges::partition_point(
      ranges_, [&](Range r) { return Count{r.last} + 1 < range.first; });
  auto end = first;
  for (; end != ranges_.end() && end->first <= Count{range.last} + 1; ++end) {
    range = {std::min(range.first, end->first), std::max(range.last, end->last)};
  }
  ranges_.insert(ranges_.erase(first, end), range);
}

void RangeSet::add(const RangeSet& other) {
  for (const Range range : other.ranges_) add(range);
}

RangeSet RangeSet::without(const RangeSet& other) const {
  RangeSet rest;
  for (const Range range : ranges_) {
    Count next = range.first;
    auto cut =
        std::ranges::partition_point(other.ranges_, [&](Range r) { return r.last < range.first; });
    for (; cut != other.ranges_.end() && cut->first <= range.last; ++cut) {
      if (cut->first > next) rest.ranges_.push_back({static_cast<u64>(next), cut->first - 1});
      next = Count{cut->last} + 1;
    }
    if (next <= range.last) rest.ranges_.push_back({static_cast<u64>(next), range.last});
  }
  return rest;
}

u64 RangeSet::at(Count rank) const {
  for (const Range range : ranges_) {
    if (rank < range.size()) return range.first + static_cast<u64>(rank);
    rank -= range.size();
  }
  throw std::out_of_range("RangeSet::at");
}

Count RangeSet::count() const {
  Count total = 0;
  for (const Range range : ranges_) total += range.size();
  return total;
}

}  // namespace everyn
