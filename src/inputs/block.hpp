// The shape in which work is finished. Sums cannot be split, so two results can be joined only if
// they cover the same indices or none in common. Aligned powers of two make that easy: any two
// blocks are equal, nested or apart, and two siblings add up to their parent.
#pragma once

#include <bit>

#include "base/types.hpp"

namespace everyn {

/// A page is 2^16 aligned values: the unit of the digest and of the `spread` order.
inline constexpr unsigned kPageBits = 16;

/// 2^level indices, starting at a multiple of 2^level.
struct Block {
  u64 first = 0;
  unsigned level = 0;

  /// The largest block, up to `max_level`, that starts `range` and lies within it.
  static constexpr Block starting(Range range, unsigned max_level = 64) {
    const auto fits = static_cast<unsigned>(
        range.size() > kMaxU64 ? 64 : std::bit_width(static_cast<u64>(range.size())) - 1);
    return {range.first,
            std::min({max_level, fits, static_cast<unsigned>(std::countr_zero(range.first))})};
  }

  [[nodiscard]] constexpr Range range() const { return {first, first | low_mask(level)}; }
  friend constexpr bool operator==(Block, Block) = default;
};

/// Cuts a range into the fewest blocks of at most `max_level`, and visits them in order.
template <class Visit>
constexpr void for_each_block(Range range, unsigned max_level, Visit visit) {
  while (true) {
    const Block block = Block::starting(range, max_level);
    visit(block);
    if (block.range().last == range.last) return;
    range.first = block.range().last + 1;
  }
}

}  // namespace everyn
