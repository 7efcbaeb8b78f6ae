#include "proofs/word.hpp"

#include <functional>

#include "proofs/circuits.hpp"

namespace everyn::proofs {
namespace {

constexpr unsigned kWidth = 64;

Word word_of(circuit::View bits) {
  Word word;
  std::ranges::copy(bits, word.bits.begin());
  return word;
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

Input::Input(Range range) {
  for (unsigned i = 0; i < kWidth; ++i) n.bits[i] = Bit::variable(kWidth - 1 - i);
  in_range = ~((n < Word(range.first)) | (Word(range.last) < n));
  for (Bit& bit : n.bits) bit = bit.constrained_to(in_range);
}

Word operator+(const Word& a, const Word& b) { return word_of(circuit::add(a.bits, b.bits)); }
Word operator-(const Word& a, const Word& b) { return word_of(circuit::subtract(a.bits, b.bits)); }
Word operator*(const Word& a, const Word& b) { return word_of(circuit::multiply(a.bits, b.bits)); }

Word operator&(const Word& a, const Word& b) {
  return word_of(circuit::bitwise(a.bits, b.bits, std::bit_and()));
}

Word operator|(const Word& a, const Word& b) {
  return word_of(circuit::bitwise(a.bits, b.bits, std::bit_or()));
}

Word operator^(const Word& a, const Word& b) {
  return word_of(circuit::bitwise(a.bits, b.bits, std::bit_xor()));
}

Bit operator<(const Word& a, const Word& b) { return circuit::less(a.bits, b.bits); }
Bit operator!=(const Word& a, const Word& b) { return circuit::differ(a.bits, b.bits); }
Bit operator==(const Word& a, const Word& b) { return ~(a != b); }

Word popcount(const Word& x) { return word_of(circuit::popcount(x.bits)); }
Word ctz(const Word& x) { return word_of(circuit::ctz(x.bits)); }
Word clz(const Word& x) { return word_of(circuit::clz(x.bits)); }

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
  return word_of(circuit::shift_left(x.bits, by.bits));
}

Word shift_right(const Word& x, const Word& by) {
  return word_of(circuit::shift_right(x.bits, by.bits));
}

Word quotient(const Word& x, const Word& by) {
  return choose(by != Word(0), word_of(circuit::divide(x.bits, by.bits).quotient), Word(0));
}

Word modulo(const Word& x, const Word& by) {
  return word_of(circuit::divide(x.bits, by.bits).remainder);
}

Word choose(const Bit& condition, const Word& yes, const Word& no) {
  return word_of(circuit::select(condition, yes.bits, no.bits));
}

}  // namespace everyn::proofs
