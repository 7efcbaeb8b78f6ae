// The Counter game, bit-sliced: plane k holds bit k of many counters, one game per lane.
//
// Generic over the bit type and over the network of gates. On SIMD vectors this is the fast path;
// on decision diagrams it is what `prove` checks. Highway wants its own copy for each instruction
// set, so there is no include guard: include this inside a namespace, after counter/kernel.hpp.

#include "counter/networks-inl.hpp"

template <class Bit>
using Planes = std::array<Bit, 64>;

/// Entry k / 2 is for the odd plane k: the lanes whose N has a bit below it.
template <class Bit>
using AnyBelow = std::array<Bit, 32>;

/// Counts the bits that a walk yields, in each lane.
struct CountBits {
  template <class Bit>
  using Value = CountPlanes<Bit>;

  template <class Network, class Bit, class Walk>
  static EVERYN_INLINE Value<Bit> of_63(Walk& walk) {
    Value<Bit> sum;
    sum[0] = walk.first();
    start_planes<Network, 0>(sum, walk);
    return sum;
  }

  /// From the zeros among 63 bits, and where a 64th is 0, to the ones among all. Modulo 64, which
  /// loses nothing: N-1 never has all 64 bits set.
  template <class Bit>
  static EVERYN_INLINE void zeros_to_ones(Value<Bit>& count, Bit no_carry) {
    for (Bit& plane : count) {
      const Bit next = plane | no_carry;
      plane = plane ^ no_carry;
      no_carry = next;
    }
  }

 private:
  // The first carry out of each plane of the sum starts the next plane.
  template <class Network, std::size_t Weight, class Bit, class Walk>
  static EVERYN_INLINE void start_planes(Value<Bit>& sum, Walk& walk) {
    if constexpr (Weight + 1 < kCountPlanes) {
      sum[Weight + 1] = Network::template next_carry<Weight, Bit>(sum, walk);
      start_planes<Network, Weight + 1>(sum, walk);
    }
  }
};

/// Keeps only the lowest bit of that count, which decides the winner.
struct CountParity {
  template <class Bit>
  using Value = std::array<Bit, 1>;

  template <class Network, class Bit, class Walk>
  static EVERYN_INLINE Value<Bit> of_63(Walk& walk) {
    Bit parity = walk.first();
#pragma GCC unroll 31
    for (int i = 0; i < 31; ++i) {
      const TwoBits<Bit> bits = walk.next_two();
      parity = Network::xor3(parity, bits.first, bits.second);
    }
    return {parity};
  }

  template <class Bit>
  static EVERYN_INLINE void zeros_to_ones(Value<Bit>& count, const Bit& last_is_zero) {
    count[0] = count[0] ^ last_is_zero;
  }
};

/// Walks up and yields the lanes in which N-1 has a 0. A plane borrows unless N has a bit below it,
/// which the game needs to know too, so that is kept. Zeros are counted and not ones because OR and
/// XOR can read a plane straight from memory, where x86's AND-NOT cannot.
template <class Network, class Bit>
struct DecrementWalk {
  const Planes<Bit>& counter;
  AnyBelow<Bit>& kept;
  Bit any_below = counter[0];
  std::size_t plane = 1;

  EVERYN_INLINE Bit first() { return any_below; }

  EVERYN_INLINE TwoBits<Bit> next_two() {
    const std::size_t lower = std::exchange(plane, plane + 2);
    kept[lower / 2] = any_below;
    return Network::subtract(counter[lower], counter[lower + 1], any_below);
  }

  EVERYN_INLINE Bit last() {
    kept.back() = any_below;
    return counter.back() ^ any_below;
  }
};

/// Walks down from plane 63 and yields the games that move there: those whose top bit it is. The
/// move takes the bit away. A power of two is halved, so its bit comes back one plane lower.
///
/// A game that moved at an even plane was a power of two unless it has a bit below that. The odd
/// plane under it need not be asked, because a game with that bit moves there anyway. So the walk
/// needs `any_below` only at odd planes, which halves the stores.
template <class Network, class Bit>
struct GameWalk {
  const Planes<Bit>& counter;
  const AnyBelow<Bit>& any_below;
  Bit moved = counter.back();
  std::size_t plane = 63;

  EVERYN_INLINE Bit first() { return moved; }

  EVERYN_INLINE TwoBits<Bit> next_two() {
    const Bit upper = Network::moving_given(counter[plane - 1], moved, any_below[plane / 2]);
    plane -= 2;
    moved = Network::moving(counter[plane], upper, any_below[plane / 2]);
    return {upper, moved};
  }
};

template <class Counting, class Bit>
struct Played {
  Counting::template Value<Bit> closed_form;
  Counting::template Value<Bit> simulated;
};

/// Plays every lane through all 64 planes. `scratch` is passed in so that it stays in memory.
/// `between_walks` is for work that needs no vectors, which the CPU then does alongside.
template <class Counting, class Network, class Bit, class Chore>
EVERYN_INLINE Played<Counting, Bit> play_sliced(const Planes<Bit>& counter, AnyBelow<Bit>& scratch,
                                                Chore between_walks) {
  static_assert(ProvedNetworks::kHas<Network>);
  DecrementWalk<Network, Bit> up{counter, scratch};
  auto closed_form = Counting::template of_63<Network, Bit>(up);
  Counting::zeros_to_ones(closed_form, up.last());
  EVERYN_FORGET_MEMORY();
  between_walks();
  GameWalk<Network, Bit> down{counter, scratch};
  return {closed_form, Counting::template of_63<Network, Bit>(down)};
}
