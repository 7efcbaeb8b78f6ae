#include "functions/screen.hpp"

#include "base/tuning.hpp"
#include "everyn/detail/types.hpp"

namespace everyn {
namespace {

// The loops below have no branch, and their sums are as narrow as the floats, so that the compiler
// puts eight results into each vector.
struct NarrowSum {
  std::uint32_t wrapped = 0;
  std::uint32_t high = 0;

  void add(std::uint32_t bits) {
    wrapped += bits;
    high += bits >> 16U;
  }

  [[nodiscard]] u64 total() const { return (u64{high} << 16U) + (wrapped - (high << 16U)); }
};

// For results that are all rounded correctly, and none of them NaN. That takes half the work.
EVERYN_FOR_EACH_CPU bool screen_right_ones(Screened& screened, std::span<const double> references,
                                           const float* actuals, double most_ulps) {
  const double most = most_ulps * 0x1p-23;
  NarrowSum sum;
  std::uint32_t differing = 0;
  std::uint32_t largest = 0;
  u64 too_large = 0;
  for (std::size_t i = 0; i < references.size(); ++i) {
    const double reference = references[i];
    const auto actual = std::bit_cast<std::uint32_t>(actuals[i]);
    sum.add(actual);
    differing |= actual ^ std::bit_cast<std::uint32_t>(static_cast<float>(reference));
    largest = std::max(largest, actual << 1U);
    // Where the result has overflowed, the distance is infinite and the error is 0.
    const double distance = std::abs(actuals[i] - reference);
    const auto binade =
        std::bit_cast<double>(std::bit_cast<u64>(reference) & FloatFormat(64).infinity());
    too_large |= static_cast<u64>(distance > most * binade) &
                 static_cast<u64>(distance > most * 0x1p-126) &
                 static_cast<u64>(distance < HUGE_VAL);
  }
  screened = {sum.total(), sum.total(), 0, 0};
  return differing == 0 && too_large == 0 && largest <= FloatFormat(32).infinity() << 1U;
}

EVERYN_FOR_EACH_CPU bool screen_any(Screened& screened, std::span<const double> references,
                                    const float* actuals, double most_ulps) {
  constexpr std::int32_t kMagnitude = 0x7FFFFFFF;
  constexpr std::int32_t kFloatInfinity = 0x7F800000;
  NarrowSum sum;
  NarrowSum actual_sum;
  std::uint32_t misrounded = 0;
  std::uint32_t odd_ones_wrong = 0;
  u64 above_half = 0;
  u64 too_large = 0;
  u64 overflows = 0;
  for (std::size_t i = 0; i < references.size(); ++i) {
    const double reference = references[i];
    const std::uint32_t expected = detail::bits_of(static_cast<float>(reference));
    const std::uint32_t actual = detail::bits_of(actuals[i]);
    sum.add(expected);
    actual_sum.add(actual);
    misrounded += static_cast<std::uint32_t>(expected != actual);
    // Infinities and NaNs must be just right. Their errors below are then left out.
    const std::int32_t larger = std::max(static_cast<std::int32_t>(expected & kMagnitude),
                                         static_cast<std::int32_t>(actual & kMagnitude));
    odd_ones_wrong |= (expected ^ actual) & -static_cast<std::uint32_t>(larger >= kFloatInfinity);
    const double error = std::abs(actuals[i] - reference) * ulps_in_one(reference, actuals[i]);
    overflows += static_cast<u64>(error == HUGE_VAL);
    above_half += static_cast<u64>(error > 0.5);
    too_large += static_cast<u64>(error > most_ulps);
  }
  screened = {sum.total(), actual_sum.total(), misrounded, above_half - overflows};
  return odd_ones_wrong == 0 && too_large == overflows;
}

}  // namespace

std::optional<Screened> screen(std::span<const double> references, const float* actuals,
                               double most_ulps) {
  // A function with larger errors misrounds in every column. Below the other bound, the first
  // loop's products could underflow.
  const bool nearly_right = most_ulps < 0.51 && (most_ulps == 0 || most_ulps > 0x1p-800);
  Screened screened;
  const bool passed =
      (nearly_right && screen_right_ones(screened, references, actuals, most_ulps)) ||
      screen_any(screened, references, actuals, most_ulps);
  return passed ? std::optional{screened} : std::nullopt;
}

}  // namespace everyn
