// The common case of a measured check, made fast. Once a tile has met a few thousand errors, few
// columns have a larger one, so nearly all of them need only be counted.
#pragma once

#include <span>

#include "inputs/floats.hpp"

namespace everyn {

/// One over the spacing of the floats in the reference's binade, with no branch. A result that
/// falls short of a power of two is measured in the binade below it.
inline double ulps_in_one(double reference, double actual) {
  // Less the bits of a power of two, these are the bits of 2^23 divided by that power.
  constexpr u64 kSteps = u64{2 * 1023 + 23} << 52U;
  const u64 bits = std::bit_cast<u64>(reference) - (std::abs(actual) < std::abs(reference) ? 1 : 0);
  const auto field = static_cast<std::int64_t>(bits & FloatFormat(64).infinity());
  const auto binade = std::min(std::max(field, std::bit_cast<std::int64_t>(0x1p-126)),
                               std::bit_cast<std::int64_t>(0x1p127));
  return std::bit_cast<double>(kSteps - static_cast<u64>(binade));
}

/// All that a tally needs of floats whose errors are too small to be of interest one by one.
struct Screened {
  u64 sum = 0;  ///< Of the bits of the rounded references.
  u64 actual_sum = 0;
  u64 misrounded = 0;
  u64 above_half = 0;  ///< Errors of more than half an ULP.
};

/// A quicker way than measure() for floats against doubles, rounded to nearest: one pass that
/// stores nothing. It gives nothing if any error may be above `most_ulps`.
std::optional<Screened> screen(std::span<const double> references, const float* actuals,
                               double most_ulps);

}  // namespace everyn
