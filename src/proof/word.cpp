#include "proof/word.hpp"

#include <utility>

namespace everyn::proof {
namespace {

constexpr unsigned kWidth = 64;

template <class BitAt>
Word word_from(BitAt bit_at) {
  Word word;
  for (unsigned i = 0; i < kWidth; ++i) word.bits[i] = bit_at(i);
  return word;
}

Word reversed(const Word& x) {
  return word_from([&](unsigned i) { return x.bits[kWidth - 1 - i]; });
}

Word moved_up(const Word& x, unsigned by) {
  return word_from([&](unsigned i) { return i >= by ? x.bits[i - by] : Bit(); });
}

struct Division {
  Word quotient;
  Word remainder;
};

// Long division. By zero it leaves the remainder x, which is what formulas define.
Division divide(const Word& x, const Word& by) {
  Division result;
  for (unsigned i = kWidth; i-- > 0;) {
    const Bit overflow = result.remainder.bits[kWidth - 1];
    result.remainder = moved_up(result.remainder, 1);
    result.remainder.bits[0] = x.bits[i];
    const Bit fits = overflow | ~(result.remainder < by);
    result.quotient.bits[i] = fits;
    result.remainder = result.remainder - choose(fits, by, Word(0));
  }
  return result;
}

}  // namespace

Word::Word(u64 value) {
  for (unsigned i = 0; i < kWidth; ++i) bits[i] = Bit((value >> i & 1U) == 1);
}

u64 Word::at(u64 n) const {
  u64 value = 0;
  for (unsigned i = 0; i < kWidth; ++i) value |= static_cast<u64>(bits[i].at(n)) << i;
  return value;
}

Input::Input(Range range) : n(word_from(Bit::of_n)) {
  in_range = ~((n < Word(range.first)) | (Word(range.last) < n));
  for (Bit& bit : n.bits) bit = bit.constrained_to(in_range);
}

Word operator+(const Word& a, const Word& b) {
  Bit carry;
  return word_from([&](unsigned i) {
    const Bit differ = a.bits[i] ^ b.bits[i];
    return differ ^ std::exchange(carry, choose(differ, carry, a.bits[i]));
  });
}

Word operator-(const Word& a, const Word& b) {
  Bit borrow;
  return word_from([&](unsigned i) {
    const Bit differ = a.bits[i] ^ b.bits[i];
    return differ ^ std::exchange(borrow, choose(differ, b.bits[i], borrow));
  });
}

Word operator*(const Word& a, const Word& b) {
  Word product;
  for (unsigned i = 0; i < kWidth; ++i)
    product = product + choose(b.bits[i], moved_up(a, i), Word(0));
  return product;
}

Word operator&(const Word& a, const Word& b) {
  return word_from([&](unsigned i) { return a.bits[i] & b.bits[i]; });
}

Word operator|(const Word& a, const Word& b) {
  return word_from([&](unsigned i) { return a.bits[i] | b.bits[i]; });
}

Word operator^(const Word& a, const Word& b) {
  return word_from([&](unsigned i) { return a.bits[i] ^ b.bits[i]; });
}

Bit operator<(const Word& a, const Word& b) {
  Bit less;
  for (unsigned i = 0; i < kWidth; ++i) less = choose(a.bits[i] ^ b.bits[i], b.bits[i], less);
  return less;
}

Bit operator!=(const Word& a, const Word& b) {
  Bit differ;
  for (unsigned i = 0; i < kWidth; ++i) differ = differ | (a.bits[i] ^ b.bits[i]);
  return differ;
}

Bit operator==(const Word& a, const Word& b) { return ~(a != b); }

Word popcount(const Word& x) {
  Word count;
  for (Bit carry : x.bits) {
    for (unsigned i = 0; ever(carry); ++i)
      carry = carry & std::exchange(count.bits[i], count.bits[i] ^ carry);
  }
  return count;
}

Word ctz(const Word& x) {
  Word count(kWidth);
  for (unsigned i = kWidth; i-- > 0;) count = choose(x.bits[i], Word(i), count);
  return count;
}

Word clz(const Word& x) { return ctz(reversed(x)); }

Word top_bit(const Word& x) {
  Word top;
  Bit above;
  for (unsigned i = kWidth; i-- > 0;) {
    top.bits[i] = and_not(x.bits[i], above);
    above = above | x.bits[i];
  }
  return top;
}

Word shift_left(const Word& x, const Word& by) {
  Word shifted = x;
  for (unsigned stage = 0; stage < 6; ++stage)
    shifted = choose(by.bits[stage], moved_up(shifted, 1U << stage), shifted);
  return choose(by < Word(kWidth), shifted, Word(0));
}

Word shift_right(const Word& x, const Word& by) { return reversed(shift_left(reversed(x), by)); }

Word quotient(const Word& x, const Word& by) {
  return choose(by != Word(0), divide(x, by).quotient, Word(0));
}

Word modulo(const Word& x, const Word& by) { return divide(x, by).remainder; }

Word choose(const Bit& condition, const Word& yes, const Word& no) {
  return word_from([&](unsigned i) { return choose(condition, yes.bits[i], no.bits[i]); });
}

}  // namespace everyn::proof
