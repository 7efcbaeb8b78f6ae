// Exact integer arithmetic for rules and closed forms. None of it overflows for any u64.
#pragma once

#include "base/bits.hpp"

namespace everyn::games {

/// How often p divides x. It needs p >= 2 and x > 0.
constexpr u64 exponent_of(u64 p, u64 x) {
  u64 exponent = 0;
  for (; x % p == 0; x /= p) ++exponent;
  return exponent;
}

/// The square root, rounded down.
constexpr u64 isqrt(u64 x) {
  u64 root = 0;
  for (u64 bit = u64{1} << (64 - clz(x | 1U) - 1) / 2; bit != 0; bit /= 2)
    root += (root + bit) * (root + bit) <= x ? bit : 0;
  return root;
}

constexpr u64 power_modulo(u64 base, u64 exponent, u64 modulus) {
  u128 power = 1 % modulus;
  for (u128 square = base; exponent != 0; exponent /= 2, square = square * square % modulus) {
    if (exponent % 2 == 1) power = power * square % modulus;
  }
  return static_cast<u64>(power);
}

/// Visits each prime that divides x, once. It needs x > 0.
template <class Visit>
constexpr void for_each_prime_of(u64 x, Visit visit) {
  for (u64 p = 2; p <= x / p; ++p) {
    if (x % p != 0) continue;
    visit(p);
    while (x % p == 0) x /= p;
  }
  if (x > 1) visit(x);
}

}  // namespace everyn::games
