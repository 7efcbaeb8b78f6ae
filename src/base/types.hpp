// The integer types that everything else is written in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

namespace everyn {

using u64 = std::uint64_t;
__extension__ using u128 = unsigned __int128;

/// A number of values. The whole domain has 2^64 of them, one more than u64 holds.
using Count = u128;

inline constexpr u64 kMaxU64 = std::numeric_limits<u64>::max();

/// Inclusive at both ends, so that 2^64-1 is an ordinary value. Never empty.
struct Range {
  u64 first = 0;
  u64 last = 0;

  [[nodiscard]] constexpr Count size() const { return Count{last} - first + 1; }
  [[nodiscard]] constexpr bool contains(u64 n) const { return first <= n && n <= last; }
  [[nodiscard]] constexpr bool contains(Range r) const {
    return first <= r.first && r.last <= last;
  }
  friend constexpr bool operator==(Range, Range) = default;
};

constexpr std::optional<Range> intersection(Range a, Range b) {
  const Range common{std::max(a.first, b.first), std::min(a.last, b.last)};
  return common.first <= common.last ? std::optional{common} : std::nullopt;
}

/// The lowest `bits` bits set, for 0 to 64.
constexpr u64 low_mask(unsigned bits) { return bits >= 64 ? kMaxU64 : (u64{1} << bits) - 1; }

/// Visits each value. A plain `for` would never end on a range that reaches 2^64-1.
template <class Visit>
constexpr void for_each_value(Range range, Visit visit) {
  for (u64 n = range.first;; ++n) {
    visit(n);
    if (n == range.last) return;
  }
}

/// Cuts a range at the multiples of 2^bits and visits the pieces in order.
template <class Visit>
constexpr void for_each_aligned_piece(Range range, unsigned bits, Visit visit) {
  for (u64 first = range.first;;) {
    const u64 last = std::min(first | low_mask(bits), range.last);
    visit(Range{first, last});
    if (last == range.last) return;
    first = last + 1;
  }
}

}  // namespace everyn
