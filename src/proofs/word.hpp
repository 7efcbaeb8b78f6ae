// A 64-bit word whose bits depend on N. It has the operations of base/bits.hpp.
#pragma once

#include <array>

#include "proofs/diagrams.hpp"

namespace everyn::proofs {

struct Word {
  std::array<Bit, 64> bits;  ///< Least significant first.

  Word() = default;
  explicit Word(u64 value);

  [[nodiscard]] u64 at(u64 n) const;
};

/// N, and the set of N that a proof is about. Constraining N first keeps every later diagram as
/// small as the range allows.
struct Input {
  explicit Input(Range range);

  Bit in_range;
  Word n;
};

Word operator+(const Word& a, const Word& b);
Word operator-(const Word& a, const Word& b);
Word operator*(const Word& a, const Word& b);
Word operator&(const Word& a, const Word& b);
Word operator|(const Word& a, const Word& b);
Word operator^(const Word& a, const Word& b);
Bit operator<(const Word& a, const Word& b);
Bit operator!=(const Word& a, const Word& b);
Bit operator==(const Word& a, const Word& b);

Word popcount(const Word& x);
Word ctz(const Word& x);
Word clz(const Word& x);
Word top_bit(const Word& x);
Word shift_left(const Word& x, const Word& by);
Word shift_right(const Word& x, const Word& by);
Word quotient(const Word& x, const Word& by);
Word modulo(const Word& x, const Word& by);
Word choose(const Bit& condition, const Word& yes, const Word& no);

}  // namespace everyn::proofs
