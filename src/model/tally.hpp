// What is kept of the values that were checked. Everything here adds up in any order.
#pragma once

#include <array>
#include <cstddef>

#include "os/fingerprint.hpp"
#include "base/types.hpp"

namespace everyn {

/// A page is 2^16 aligned values: the unit of the digest and of the `spread` order.
inline constexpr unsigned kPageBits = 16;

/// The sum of (value + 1) * mix(N >> 16), modulo 2^64-1. With that modulus the round sums of
/// whole pages lose no bits, and the + 1 makes zeros count.
class Digest {
 public:
  constexpr Digest() = default;
  constexpr explicit Digest(u64 value) : value_(value) {}

  /// For `count` values of N's page whose simulated values add up to `sum`.
  static constexpr Digest of(u64 n, Count count, u128 sum) {
    return Digest(reduce(u128{reduce(sum + count)} * mix(n >> kPageBits)));
  }

  constexpr Digest& operator+=(Digest other) {
    value_ = reduce(u128{value_} + other.value_);
    return *this;
  }

  [[nodiscard]] constexpr u64 value() const { return value_; }
  friend constexpr bool operator==(Digest, Digest) = default;

 private:
  static constexpr u64 reduce(u128 wide) {
    const u128 folded = (wide >> 64U) + static_cast<u64>(wide);
    const u64 rest = static_cast<u64>(folded) + static_cast<u64>(folded >> 64U);
    return rest == kMaxU64 ? 0 : rest;
  }

  u64 value_ = 0;
};

inline constexpr std::size_t kMaxTotals = 4;

struct Tally {
  Count mismatches = 0;
  std::array<u128, kMaxTotals> totals{};  ///< In the order of ClaimInfo::totals.
  Digest digest;

  constexpr Tally& operator+=(const Tally& other) {
    mismatches += other.mismatches;
    for (std::size_t i = 0; i < kMaxTotals; ++i) totals[i] += other.totals[i];
    digest += other.digest;
    return *this;
  }

  friend constexpr bool operator==(const Tally&, const Tally&) = default;
};

}  // namespace everyn
