// The moves and P-positions of Wythoff's game, which its variants build on.
#pragma once

#include "games/engine/box.hpp"

namespace everyn::games {

/// Takes s, t > 0 from the two heaps, in each way that has |s-t| < d.
template <class Visit>
void lower_both_heaps(Heaps& position, u64 d, Visit visit) {
  const auto [a, b] = std::pair(position[0], position[1]);
  for (u64 s = 1; s <= a && s < b + d && b > 0; ++s) {
    for (u64 t = s < d ? 1 : s - d + 1; t <= b && t < s + d; ++t)
      visit_pair(position, a - s, b - t, visit);
  }
}

/// Whether {a, b} is {A, A + d*i} for some i, with A = (i*(2-d) + isqrt(i^2*(d^2+4))) / 2. Heaps
/// and d are at most 2^32. It squares both sides, so no root is taken.
constexpr bool is_wythoff_pair(u64 a, u64 b, u64 d = 1) {
  const u64 gap = std::max(a, b) - std::min(a, b);
  if (gap % d != 0) return false;
  const u64 i = gap / d;
  if (std::min(a, b) < i) return false;  // A >= i
  const u128 square = u128{gap} * gap + u128{i} * i * 4;
  const u128 root = 2 * (std::min(a, b) - i) + gap;
  return root * root <= square && square < (root + 2) * (root + 2);
}

}  // namespace everyn::games
