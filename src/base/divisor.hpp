// Division by a number that is known only at run time, without the CPU's slow divide.
#pragma once

#include "base/types.hpp"

namespace everyn {

/// Exact division by a fixed, non-zero d, as a multiplication by floor((2^64-1)/d). That falls
/// short by at most one, which a comparison mends.
class Divisor {
 public:
  constexpr explicit Divisor(u64 divisor) : divisor_(divisor), reciprocal_(kMaxU64 / divisor) {}

  [[nodiscard]] constexpr u64 value() const { return divisor_; }

  [[nodiscard]] constexpr u64 divide(u64 x) const {
    const u64 low = estimate(x);
    return low + static_cast<u64>(x - low * divisor_ >= divisor_);
  }

  [[nodiscard]] constexpr u64 remainder(u64 x) const {
    const u64 rest = x - estimate(x) * divisor_;
    return std::min(rest, rest - divisor_);
  }

 private:
  [[nodiscard]] constexpr u64 estimate(u64 x) const {
    return static_cast<u64>(u128{x} * reciprocal_ >> 64U);
  }

  u64 divisor_;
  u64 reciprocal_;
};

}  // namespace everyn
