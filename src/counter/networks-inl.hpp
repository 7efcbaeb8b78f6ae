// The gates of the bit-sliced game, once for each kind of logic that a CPU offers.
//
// A network takes the planes two at a time. It subtracts 1 in them, makes the moves in them, and
// counts the bits that a walk yields. The bit type needs & | ^ and and_not(), and choose() or
// ternary() for the networks that use those. sliced-inl.hpp includes this file.

/// What a walk yields at two neighbouring planes, in its order.
template <class Bit>
struct TwoBits {
  Bit first;
  Bit second;
};

template <class Bit>
using CountPlanes = std::array<Bit, kCountPlanes>;

/// AND, OR and XOR, as plain words, SSE4 and AVX2 have them.
struct TwoInputLogic {
  /// The lanes in which N-1 has a 0, at each of two planes. `any_below` moves up past both.
  template <class Bit>
  static EVERYN_INLINE TwoBits<Bit> subtract(const Bit& lower, const Bit& upper, Bit& any_below) {
    const Bit first = lower ^ any_below;
    const Bit between = any_below | lower;
    const Bit second = upper ^ between;
    any_below = between | upper;
    return {first, second};
  }

  /// A game moves at a plane if its counter has that bit, or if it was halved one plane higher.
  template <class Bit>
  static EVERYN_INLINE Bit moving(const Bit& bit, const Bit& moved_above, const Bit& any_below) {
    return bit | and_not(moved_above, any_below);
  }

  /// The same where `any_from_here` also covers `bit` itself.
  template <class Bit>
  static EVERYN_INLINE Bit moving_given(const Bit& bit, const Bit& moved_above,
                                        const Bit& any_from_here) {
    return moving(bit, moved_above, any_from_here);
  }

  template <class Bit>
  static EVERYN_INLINE Bit xor3(const Bit& a, const Bit& b, const Bit& c) {
    return a ^ (b ^ c);
  }

  /// Takes 2^(Weight+1) bits from the walk into sum[0..Weight], and returns the carry out of those.
  template <std::size_t Weight, class Bit, class Walk>
  static EVERYN_INLINE Bit next_carry(CountPlanes<Bit>& sum, Walk& walk) {
    const BitPair<Bit> pair = next_pair<Weight, Bit>(sum, walk);
    const Bit carry = sum[Weight] ^ and_not(pair.one ^ sum[Weight], pair.differ);
    sum[Weight] = sum[Weight] ^ pair.differ;
    return carry;
  }

 private:
  // Two bits of equal weight, held as one of them and their XOR. Adders on this form need 4.1
  // operations for each bit counted where full adders need 5 (Demenkov, Kojevnikov, Kulikov and
  // Yaroslavtsev's "modified double full adder").
  template <class Bit>
  struct BitPair {
    Bit one;
    Bit differ;
  };

  // Takes 2^(Weight+1) bits from the walk and leaves a pair worth 2^Weight each.
  template <std::size_t Weight, class Bit, class Walk>
  static EVERYN_INLINE BitPair<Bit> next_pair(CountPlanes<Bit>& sum, Walk& walk) {
    if constexpr (Weight == 0) {
      const TwoBits<Bit> bits = walk.next_two();
      return {bits.first, bits.first ^ bits.second};
    } else {
      Bit& low = sum[Weight - 1];
      const BitPair<Bit> a = next_pair<Weight - 1, Bit>(sum, walk);
      const Bit middle = low ^ a.differ;
      const Bit carry_a = a.differ | (a.one ^ low);  // both carries are XORed with `middle`
      const BitPair<Bit> b = next_pair<Weight - 1, Bit>(sum, walk);
      const Bit carry_b = and_not(b.one ^ middle, b.differ);
      low = middle ^ b.differ;
      return {carry_a ^ middle, carry_a ^ carry_b};
    }
  }
};

/// next_carry() as a tree of the network's full adders, for those in which they are cheap.
template <class Network, std::size_t Weight, class Bit, class Walk>
EVERYN_INLINE Bit carry_of_full_adders(CountPlanes<Bit>& sum, Walk& walk) {
  if constexpr (Weight == 0) {
    const TwoBits<Bit> bits = walk.next_two();
    return Network::full_add(sum[0], bits.first, bits.second);
  } else {
    const Bit first = carry_of_full_adders<Network, Weight - 1, Bit>(sum, walk);
    const Bit second = carry_of_full_adders<Network, Weight - 1, Bit>(sum, walk);
    return Network::full_add(sum[Weight], first, second);
  }
}

/// Those gates and NEON's bit select, with which a full adder is three operations.
struct SelectLogic : TwoInputLogic {
  template <class Bit>
  static EVERYN_INLINE Bit moving_given(const Bit& bit, const Bit& moved_above,
                                        const Bit& any_from_here) {
    return choose(any_from_here, bit, moved_above);
  }

  /// Adds two bits to `sum` and returns the carry.
  template <class Bit>
  static EVERYN_INLINE Bit full_add(Bit& sum, const Bit& a, const Bit& b) {
    const Bit differ = a ^ b;
    const Bit before = sum;
    sum = before ^ differ;
    return choose(differ, before, a);
  }

  template <std::size_t Weight, class Bit, class Walk>
  static EVERYN_INLINE Bit next_carry(CountPlanes<Bit>& sum, Walk& walk) {
    return carry_of_full_adders<SelectLogic, Weight, Bit>(sum, walk);
  }
};

/// Any function of three bits in one operation, as AVX-512 has it. The instruction overwrites its
/// first operand. On Zen 5 its result follows that operand after two cycles and the others after
/// three, so the value that a walk hands from gate to gate goes first, even where it needs a copy.
struct ThreeInputLogic {
  // The truth tables of the three operands. An expression of these is the table of that function.
  static constexpr unsigned kA = 0xF0;
  static constexpr unsigned kB = 0xCC;
  static constexpr unsigned kC = 0xAA;

  /// Only one gate lies between one `any_below` and the next, because the whole walk waits for it.
  template <class Bit>
  static EVERYN_INLINE TwoBits<Bit> subtract(const Bit& lower, const Bit& upper, Bit& any_below) {
    const Bit before = any_below;
    const Bit first = lower ^ before;
    any_below = ternary<kA | kB | kC>(before, lower, upper);
    return {first, ternary<kC ^ (kA | kB)>(before, first, upper)};
  }

  template <class Bit>
  static EVERYN_INLINE Bit moving(const Bit& bit, const Bit& moved_above, const Bit& any_below) {
    return ternary<kC | (kA & ~kB)>(moved_above, any_below, bit);
  }

  template <class Bit>
  static EVERYN_INLINE Bit moving_given(const Bit& bit, const Bit& moved_above,
                                        const Bit& any_from_here) {
    return moving(bit, moved_above, any_from_here);
  }

  template <class Bit>
  static EVERYN_INLINE Bit xor3(const Bit& a, const Bit& b, const Bit& c) {
    return ternary<kA ^ kB ^ kC>(a, b, c);
  }

  /// Where the two bits differ, there is a carry exactly if the new sum is 0.
  template <class Bit>
  static EVERYN_INLINE Bit full_add(Bit& sum, const Bit& a, const Bit& b) {
    sum = xor3(sum, a, b);
    return ternary<(kA & kB) | ((kA ^ kB) & ~kC)>(a, b, sum);
  }

  template <std::size_t Weight, class Bit, class Walk>
  static EVERYN_INLINE Bit next_carry(CountPlanes<Bit>& sum, Walk& walk) {
    return carry_of_full_adders<ThreeInputLogic, Weight, Bit>(sum, walk);
  }
};

template <class... Network>
struct NetworkList {
  template <class Wanted>
  static constexpr bool kHas = (std::is_same_v<Wanted, Network> || ...);
};

/// `prove` checks each of these, and a kernel may use no other.
using ProvedNetworks = NetworkList<TwoInputLogic, SelectLogic, ThreeInputLogic>;
