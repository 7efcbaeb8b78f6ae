// Sorting by moving segments. Another move undoes each one, so a search outward from the sorted
// order finds all that lie near it. From any other permutation, a short search looks for those.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/stop.hpp"
#include "base/types.hpp"

namespace everyn::games {

inline constexpr u64 kLongestPermutation = 10;

/// A permutation of 0..length-1, and then zeros.
using Permutation = std::array<std::uint8_t, kLongestPermutation>;

/// Ranks count the permutations in lexicographic order, from 0.
Permutation permutation_at(u64 rank, u64 length);

class SegmentSorter {
 public:
  /// Searches `near` moves outward, and keeps one byte for each permutation.
  SegmentSorter(u64 length, std::uint8_t near);

  /// Whether that many moves are enough.
  [[nodiscard]] bool sorts(u64 rank, u64 moves, const StopToken& stop) const;

 private:
  template <class Holds>
  bool any_move(u64 rank, Holds holds) const;

  u64 length_;
  std::uint8_t near_;
  std::vector<std::uint8_t> distances_;  ///< near_ + 1 stands for anything further.
};

}  // namespace everyn::games
