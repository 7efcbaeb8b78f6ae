// The indices that wait to be checked, in the order in which they should be. It knows no threads:
// the driver guards it with a lock.
#pragma once

#include <deque>

#include "claim/claim.hpp"

namespace everyn {

class WorkQueue {
 public:
  /// Adds work behind all that waits.
  void push(Range indices);

  /// Puts unfinished work back in front, in ascending order.
  void put_back(const RangeSet& indices);

  /// Takes indices from the front; nothing if there are none. With `takers`, the number of workers
  /// that share all that is left, it takes less near the end so that they finish together.
  std::optional<Range> take(WorkSize size, unsigned takers = 1);

  /// Drops every index above `last`, also from work that is added later.
  void drop_above(u64 last);

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] Count size() const { return size_; }

 private:
  [[nodiscard]] std::optional<Range> wanted_part(Range indices) const {
    return intersection(indices, {0, last_wanted_});
  }

  std::deque<Range> ranges_;
  Count size_ = 0;
  u64 last_wanted_ = kMaxU64;
};

}  // namespace everyn
