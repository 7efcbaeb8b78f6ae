// A quick way to scramble 64 bits. Digests and random inputs are built on it, so it is part of the
// ledger format and can never change.
#pragma once

#include "base/types.hpp"

namespace everyn {

/// 2^64 divided by the golden ratio.
inline constexpr u64 kGolden = 0x9E3779B97F4A7C15;

/// SplitMix64's output for step `index`.
constexpr u64 mix(u64 index) {
  u64 x = (index + 1) * kGolden;
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EB;
  return x ^ (x >> 31U);
}

}  // namespace everyn
