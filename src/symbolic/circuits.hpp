// Arithmetic on the diagrams of bits, for words of any width.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "symbolic/diagrams.hpp"

namespace everyn::symbolic::circuit {

/// Least significant first. The operands of an operation have the same width, as has its result.
using Bits = std::vector<Bit>;
using View = std::span<const Bit>;

/// One place of a sum or a difference. These update the carry or the borrow.
Bit add_bit(const Bit& x, const Bit& y, Bit& carry);
Bit subtract_bit(const Bit& x, const Bit& y, Bit& borrow);

Bits multiply(View a, View b);

/// The bits of a product from `first` upwards.
struct UpperBits {
  std::size_t first = 0;
  Bits bits;
};

/// Nothing unless one factor is a constant such as compilers multiply by in order to divide. The
/// upper bits of that product are small diagrams, but the sums that lead to them are not. Also
/// nothing if the bit that is `wanted` is not among them.
std::optional<UpperBits> product_with_reciprocal(View a, View b, std::size_t wanted);

struct Division {
  Bits quotient;
  Bits remainder;
};

/// Unsigned. By zero, the quotient is all ones and the remainder is x.
Division divide(View x, View by);

Bit less(View a, View b);

/// A shift by the width or more leaves only zeros, or only `fill`.
Bits shift_left(View x, View by);
Bits shift_right(View x, View by, const Bit& fill = {});

}  // namespace everyn::symbolic::circuit
