// Moves that lower several heaps at once. A game lists the sets of heaps that one move may lower.
// Every heap of the set then goes down, so no move is visited twice.
#pragma once

#include <numeric>
#include <vector>

#include "base/bits.hpp"
#include "games/engine/box.hpp"

namespace everyn::games {

/// Bit i stands for heap i.
using HeapSet = u64;

/// The non-empty sets of a box's heaps that `allowed` accepts.
template <class Allowed>
std::vector<HeapSet> heap_sets(Box box, Allowed allowed) {
  std::vector<HeapSet> sets;
  for (HeapSet set = 1; set < u64{1} << box.heaps; ++set) {
    if (allowed(set)) sets.push_back(set);
  }
  return sets;
}

inline u64 least_heap_of(HeapSet set, const Heaps& position) {
  u64 least = kMaxU64;
  for (; set != 0; set &= set - 1) least = std::min(least, position[ctz(set)]);
  return least;
}

/// Lowers every heap of one set, each by any amount.
template <class Visit>
void lower_a_set(const Heaps& position, std::span<const HeapSet> sets, Visit visit) {
  for (const HeapSet set : sets) {
    if (least_heap_of(set, position) == 0) continue;
    Heaps next = position;
    for (HeapSet rest = set; rest != 0; rest &= rest - 1) next[ctz(rest)] = 0;
    // The heaps count up like an odometer, until the carry runs out of the set.
    for (HeapSet carry = set; carry != 0;) {
      visit(next);
      for (carry = set; carry != 0 && ++next[ctz(carry)] == position[ctz(carry)];
           carry &= carry - 1) {
        next[ctz(carry)] = 0;
      }
    }
  }
}

/// Lowers every heap of one set, all by the same amount.
template <class Visit>
void lower_a_set_equally(const Heaps& position, std::span<const HeapSet> sets, Visit visit) {
  for (const HeapSet set : sets) {
    Heaps next = position;
    for (u64 left = least_heap_of(set, position); left > 0; --left) {
      for (HeapSet rest = set; rest != 0; rest &= rest - 1) --next[ctz(rest)];
      visit(next);
    }
  }
}

inline u64 sum_of(std::span<const u64> heaps) {
  return std::accumulate(heaps.begin(), heaps.end(), u64{0});
}

inline u64 sum_cut_to(std::span<const u64> heaps, u64 height) {
  u64 sum = 0;
  for (const u64 heap : heaps) sum += std::min(heap, height);
  return sum;
}

/// The most moves that can be made if each lowers exactly k heaps: the largest t for which the
/// heaps, cut to t, hold k*t tokens. That sum is concave in t, so bisection finds it.
inline u64 longest_play(std::span<const u64> heaps, u64 k) {
  u64 t = 0;
  for (u64 bit = top_bit(sum_of(heaps) / k); bit != 0; bit /= 2)
    t += sum_cut_to(heaps, t + bit) >= k * (t + bit) ? bit : 0;
  return t;
}

}  // namespace everyn::games
