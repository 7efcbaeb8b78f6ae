// Arithmetic on symbolic bits, for words of any width. The proofs of formulas use it at 64 bits,
// and the proofs of compiled code at whatever width an instruction has.
#pragma once

#include <span>
#include <vector>

#include "proofs/diagrams.hpp"

namespace everyn::proofs::circuit {

/// Least significant first. The operands of an operation have the same width, as has its result.
using Bits = std::vector<Bit>;
using View = std::span<const Bit>;

Bits constant(u128 value, std::size_t width);

template <class Combine>
Bits bitwise(View a, View b, Combine combine) {
  Bits result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result[i] = combine(a[i], b[i]);
  return result;
}

Bits select(const Bit& condition, View yes, View no);
Bits add(View a, View b);
Bits subtract(View a, View b);

/// Quickest if `b` is the constant one.
Bits multiply(View a, View b);

struct Division {
  Bits quotient;
  Bits remainder;
};

/// Unsigned. By zero, the quotient is all ones and the remainder is x.
Division divide(View x, View by);

Bit less(View a, View b);
Bit differ(View a, View b);

/// A shift by the width or more leaves only zeros, or only `fill`.
Bits shift_left(View x, View by);
Bits shift_right(View x, View by, const Bit& fill = {});

Bits popcount(View x);

/// The width, for 0.
Bits ctz(View x);
Bits clz(View x);

}  // namespace everyn::proofs::circuit
