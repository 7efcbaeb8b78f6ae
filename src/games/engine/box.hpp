// Positions with several heaps, each in 0..size-1. N is the position in base `size`, first heap
// least significant.
#pragma once

#include <array>
#include <span>

#include "games/engine/parameters.hpp"

namespace everyn::games {

/// A formula names them a to l.
inline constexpr std::size_t kMaxHeaps = 12;

/// Heaps past the box's own are zero.
using Heaps = std::array<u64, kMaxHeaps>;

struct Box {
  std::size_t heaps = 1;
  u64 size = 0;  ///< 0 for one heap of any height.

  /// Reads `size`. Throws BadInput for a box past 2^64 positions.
  static Box read(ParameterReader& parameters, std::size_t heaps, u64 default_size,
                  u64 largest_size = kMaxU64);

  /// Past 2^64, just some larger number.
  [[nodiscard]] Count positions() const;
  [[nodiscard]] Range range() const { return {0, static_cast<u64>(positions() - 1)}; }

  [[nodiscard]] std::span<const u64> used(const Heaps& position) const {
    return std::span(position).first(heaps);
  }

  [[nodiscard]] Heaps position(u64 n) const {
    Heaps position{};
    for (std::size_t i = 0; i + 1 < heaps; ++i, n /= size) position[i] = n % size;
    position[heaps - 1] = n;
    return position;
  }

  /// The sum of the heaps; nothing if one lies outside the box. Every move is put to this, and most
  /// games have two heaps, so those two take no loop.
  [[nodiscard]] std::optional<u64> rank(const Heaps& position) const {
    u64 sum = position[0] + position[1];
    u64 highest = std::max(position[0], position[1]);
    for (std::size_t i = 2; i < heaps; ++i) {
      sum += position[i];
      highest = std::max(highest, position[i]);
    }
    return highest < size ? std::optional{sum} : std::nullopt;
  }

  [[nodiscard]] u64 number(const Heaps& position) const {
    u64 n = 0;
    for (std::size_t i = heaps; i-- > 0;) n = n * size + position[i];
    return n;
  }
};

/// Visits each position that has one heap lower. Like all moves, it works in place and restores.
template <class Visit>
void lower_one_heap(Heaps& position, std::size_t heaps, Visit visit) {
  for (u64& heap : std::span(position).first(heaps)) {
    const u64 height = heap;
    for (heap = 0; heap < height; ++heap) visit(position);
  }
}

template <class Visit>
void visit_pair(Heaps& position, u64 a, u64 b, Visit visit) {
  const auto [old_a, old_b] = std::pair(position[0], position[1]);
  position[0] = a;
  position[1] = b;
  visit(position);
  position[0] = old_a;
  position[1] = old_b;
}

}  // namespace everyn::games
