#include "sweep/work_queue.hpp"

#include <ranges>
#include <utility>

namespace everyn {

void WorkQueue::push(Range indices) {
  if (const auto part = wanted_part(indices)) {
    ranges_.push_back(*part);
    size_ += part->size();
  }
}

void WorkQueue::put_back(const RangeSet& indices) {
  for (const Range range : indices.ranges() | std::views::reverse) {
    if (const auto part = wanted_part(range)) {
      ranges_.push_front(*part);
      size_ += part->size();
    }
  }
}

std::optional<Range> WorkQueue::take(WorkSize size, unsigned takers) {
  if (ranges_.empty()) return std::nullopt;
  const Count fair_share = takers > 1 ? size_ / (2 * Count{takers}) : size_;
  const auto wanted = static_cast<u64>(
      std::clamp<Count>(std::min(std::max(fair_share, size.least), size.most), 1, kMaxU64));
  Range& front = ranges_.front();
  Range taken = front;
  if (wanted < front.size()) {
    // Ending on a round index keeps the blocks large, and so few. A worker that asks for just one
    // size that is not round has a reason for it.
    const bool is_exact = size.least == size.most && !std::has_single_bit(wanted);
    const u64 grain = is_exact ? 1 : std::bit_floor(wanted);
    taken.last = (front.first + wanted) / grain * grain - 1;
    front.first = taken.last + 1;
  } else {
    ranges_.pop_front();
  }
  size_ -= taken.size();
  return taken;
}

void WorkQueue::drop_above(u64 last) {
  last_wanted_ = std::min(last_wanted_, last);
  size_ = 0;
  for (const Range range : std::exchange(ranges_, {})) push(range);
}

}  // namespace everyn
