// The IEEE 754 formats of 16, 32 and 64 bits, worked with as bits. Not every compiler has _Float16,
// and the hardware's rounding mode may be a user's, so nothing here relies on either.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/types.hpp"

namespace everyn {

enum class Rounding : std::uint8_t { nearest, upward, downward, toward_zero };

constexpr auto names_of(Rounding /*tag*/) {
  return std::to_array<std::string_view>({"nearest", "upward", "downward", "toward-zero"});
}

class FloatFormat {
 public:
  /// `bits` is 16, 32 or 64.
  constexpr explicit FloatFormat(unsigned bits)
      : bits_(bits), fraction_bits_(bits == 64 ? 52 : 13 * (bits / 32) + 10) {}

  [[nodiscard]] constexpr unsigned fraction_bits() const { return fraction_bits_; }
  [[nodiscard]] constexpr u64 sign() const { return u64{1} << (bits_ - 1); }
  [[nodiscard]] constexpr u64 infinity() const { return sign() - smallest_normal(); }
  [[nodiscard]] constexpr u64 smallest_normal() const { return u64{1} << fraction_bits_; }
  [[nodiscard]] constexpr u64 quiet_nan() const { return infinity() | smallest_normal() >> 1U; }
  [[nodiscard]] constexpr bool is_nan(u64 bits) const { return (bits & ~sign()) > infinity(); }

  /// The exponent of the highest binade. That of the lowest is 1 minus it.
  [[nodiscard]] constexpr int top_exponent() const {
    return static_cast<int>(infinity() >> fraction_bits_ >> 1U);
  }

  [[nodiscard]] double value_of(u64 bits) const {
    if (bits_ == 64) return std::bit_cast<double>(bits);
    if (bits_ == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const u64 magnitude = bits & ~sign();
    const u64 field = std::max<u64>(magnitude >> fraction_bits_, 1);
    double size = static_cast<double>(magnitude - ((field - 1) << fraction_bits_)) *
                  spacing(static_cast<int>(field) - top_exponent());
    if (magnitude >= infinity()) size = is_nan(bits) ? std::nan("") : HUGE_VAL;
    return magnitude == bits ? size : -size;
  }

  /// The exponent of the binade that holds `size`, or of the nearest that the format has.
  template <class Wide>
  [[nodiscard]] int exponent_of(Wide size) const {
    const auto field =
        static_cast<int>(std::bit_cast<u64>(static_cast<double>(size)) >> 52U & 2047U);
    const int exponent = std::clamp(field - 1023, 1 - top_exponent(), top_exponent());
    // The conversion to double may have rounded up into the next binade.
    return exponent > 1 - top_exponent() && size < power_of_two(exponent) ? exponent - 1 : exponent;
  }

  /// The distance between neighbouring values in a binade.
  [[nodiscard]] double spacing(int exponent) const {
    return power_of_two(exponent) * power_of_two(-static_cast<int>(fraction_bits_));
  }

  /// The bits of a wider number once it is rounded to this format.
  template <class Wide>
  [[nodiscard]] u64 rounded(Wide value, Rounding mode) const {
    if (std::isnan(static_cast<double>(value))) return quiet_nan();
    const bool negative = std::signbit(static_cast<double>(value));
    const Wide size = negative ? -value : value;
    const bool away = mode == (negative ? Rounding::downward : Rounding::upward);
    const int exponent = exponent_of(size);
    const Wide steps = size / spacing(exponent);
    u64 magnitude = infinity();
    if (steps < static_cast<double>(2 * smallest_normal())) {
      const auto whole = static_cast<std::int64_t>(steps);
      const Wide rest = steps - static_cast<double>(whole);
      const bool up = mode == Rounding::nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 == 1)
                                                : away && rest > 0;
      // A carry out of the fraction gives the next binade, and at last infinity.
      magnitude = (static_cast<u64>(exponent + top_exponent() - 1) << fraction_bits_) +
                  static_cast<u64>(whole) + (up ? 1 : 0);
    } else if (mode != Rounding::nearest && !away && size != Wide{HUGE_VAL}) {
      magnitude = infinity() - 1;
    }
    return negative ? magnitude | sign() : magnitude;
  }

 private:
  static double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<u64>(exponent + 1023) << 52U);
  }

  unsigned bits_;
  unsigned fraction_bits_;
};

}  // namespace everyn
