// The Counter game, bit-sliced: plane k holds bit k of many counters, one game per lane.
//
// Generic over the bit type, which needs & | ^ ~ and and_not(). On SIMD vectors this is the fast
// path; on decision diagrams it is what `prove` checks. Highway wants its own copy for each
// instruction set, so there is no include guard: include this inside a namespace, after
// counter/kernel.hpp and the definition of and_not().

template <class Bit>
using Planes = std::array<Bit, 64>;

/// Two bits of equal weight, held as one of them and their XOR. Adders on this form need 4.1
/// operations for each bit counted where full adders need 5 (Demenkov, Kojevnikov, Kulikov and
/// Yaroslavtsev's "modified double full adder").
template <class Bit>
struct BitPair {
  Bit one;
  Bit differ;
};

/// Counts the bits that a source yields, in each lane.
struct CountBits {
  template <class Bit>
  using Value = std::array<Bit, kCountPlanes>;

  template <class Bit, class Source>
  static EVERYN_INLINE Value<Bit> of_63(Source& source) {
    Value<Bit> sum;
    sum[0] = source.next();
    start_planes<0>(sum, source);
    return sum;
  }

  /// Modulo 64, which loses nothing: N-1 never has all 64 bits set.
  template <class Bit>
  static EVERYN_INLINE void add(Value<Bit>& sum, Bit carry) {
    for (Bit& plane : sum) {
      const Bit next = plane & carry;
      plane = plane ^ carry;
      carry = next;
    }
  }

 private:
  // Takes 2^(Weight+1) bits from the source and leaves a pair worth 2^Weight each.
  template <std::size_t Weight, class Bit, class Source>
  static EVERYN_INLINE BitPair<Bit> next_pair(Value<Bit>& sum, Source& source) {
    if constexpr (Weight == 0) {
      const Bit first = source.next();
      return {first, first ^ source.next()};
    } else {
      Bit& low = sum[Weight - 1];
      const BitPair<Bit> a = next_pair<Weight - 1, Bit>(sum, source);
      const Bit middle = low ^ a.differ;
      const Bit carry_a = a.differ | (a.one ^ low);  // both carries are XORed with `middle`
      const BitPair<Bit> b = next_pair<Weight - 1, Bit>(sum, source);
      const Bit carry_b = and_not(b.one ^ middle, b.differ);
      low = middle ^ b.differ;
      return {carry_a ^ middle, carry_a ^ carry_b};
    }
  }

  // The first carry out of each plane of the sum starts the next plane.
  template <std::size_t Weight, class Bit, class Source>
  static EVERYN_INLINE void start_planes(Value<Bit>& sum, Source& source) {
    if constexpr (Weight + 1 < kCountPlanes) {
      const BitPair<Bit> pair = next_pair<Weight, Bit>(sum, source);
      sum[Weight + 1] = sum[Weight] ^ and_not(pair.one ^ sum[Weight], pair.differ);
      sum[Weight] = sum[Weight] ^ pair.differ;
      start_planes<Weight + 1>(sum, source);
    }
  }
};

/// Keeps only the lowest bit of that count, which decides the winner.
struct CountParity {
  template <class Bit>
  using Value = std::array<Bit, 1>;

  template <class Bit, class Source>
  static EVERYN_INLINE Value<Bit> of_63(Source& source) {
    Bit parity = source.next();
#pragma GCC unroll 62
    for (int i = 1; i < 63; ++i) parity = parity ^ source.next();
    return {parity};
  }

  template <class Bit>
  static EVERYN_INLINE void add(Value<Bit>& sum, const Bit& bit) {
    sum[0] = sum[0] ^ bit;
  }
};

/// Walks up and yields the bits of N-1. The borrow into plane k is set where N has no bit below
/// k, which the game needs to know too, so it is kept in `nothing_below`.
template <class Bit>
struct DecrementWalk {
  const Planes<Bit>& counter;
  Planes<Bit>& nothing_below;
  Bit borrow;
  std::size_t plane = 0;

  EVERYN_INLINE Bit next() {
    const Bit bit = counter[plane];
    const Bit difference = bit ^ borrow;
    nothing_below[plane++] = borrow;
    borrow = and_not(borrow, bit);
    return difference;
  }
};

/// Walks down from plane 63 and yields the games that move there: those whose top bit it is. The
/// move takes the bit away. A power of two is halved, so its bit comes back one plane lower.
template <class Bit>
struct GameWalk {
  const Planes<Bit>& counter;
  const Planes<Bit>& nothing_below;
  Bit halved;
  std::size_t plane = 63;

  EVERYN_INLINE Bit next() {
    const Bit moving = counter[plane] | halved;
    halved = moving & nothing_below[plane--];
    return moving;
  }
};

template <class Counting, class Bit>
struct Played {
  Counting::template Value<Bit> closed_form;
  Counting::template Value<Bit> simulated;
};

/// Plays every lane through all 64 planes. `scratch` is passed in so that it stays in memory.
template <class Counting, class Bit>
EVERYN_INLINE Played<Counting, Bit> play_sliced(const Planes<Bit>& counter, Planes<Bit>& scratch,
                                                const Bit& zero) {
  DecrementWalk<Bit> up{counter, scratch, ~zero};
  auto closed_form = Counting::template of_63<Bit>(up);
  Counting::add(closed_form, up.next());
  EVERYN_FORGET_MEMORY();
  GameWalk<Bit> down{counter, scratch, zero};
  return {closed_form, Counting::template of_63<Bit>(down)};
}
