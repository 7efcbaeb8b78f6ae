#include "functions/effects.hpp"

#include <fmt/format.h>

#include <cerrno>

namespace everyn {
namespace {

constexpr std::array<std::pair<int, const char*>, 5> kFlagNames{{{FE_INVALID, "invalid"},
                                                                 {FE_DIVBYZERO, "divide-by-zero"},
                                                                 {FE_OVERFLOW, "overflow"},
                                                                 {FE_UNDERFLOW, "underflow"},
                                                                 {FE_INEXACT, "inexact"}}};

/// The effects that are right. Where C leaves the choice to the library, either passes.
struct Expectation {
  Effects effects;
  int free_flags = 0;
  bool may_set_range_error = false;
};

// A wider reference does not overflow or underflow where the candidate must, so those follow from
// its value.
template <class Wide>
void add_narrowing(Expectation& expected, Wide value, u64 rounded, u64 actual, FloatFormat floats) {
  const Wide size = value < 0 ? -value : value;
  const u64 magnitude = rounded & ~floats.sign();
  const double smallest = floats.value_of(floats.smallest_normal());
  expected.free_flags = FE_INEXACT;
  if (floats.is_nan(rounded) || size == Wide{HUGE_VAL}) return;
  const bool overflows =
      magnitude == floats.infinity() || size / 2 >= std::ldexp(1.0, floats.top_exponent());
  const bool is_tiny =
      size == 0 ? (expected.effects.flags & FE_UNDERFLOW) != 0
                : size <= smallest || (actual & ~floats.sign()) < floats.smallest_normal();
  if (!overflows && !is_tiny) return;
  const int flag = overflows ? FE_OVERFLOW : FE_UNDERFLOW;
  const bool is_inexact =
      (expected.effects.flags & FE_UNDERFLOW) != 0 || size != floats.value_of(magnitude);
  // A result that is within the tolerance may lie on the other side of the threshold.
  const bool must = overflows ? actual == rounded
                              : is_inexact && std::max(magnitude, actual & ~floats.sign()) <
                                                  floats.smallest_normal();
  (must ? expected.effects.flags : expected.free_flags) |= flag;
  expected.effects.error_number = must && magnitude == floats.infinity() ? ERANGE : 0;
  expected.may_set_range_error = true;
}

Expectation expectation_of(const Called& reference, const Called& candidate) {
  Expectation expected{reference.effects};
  const detail::Type type = candidate.result.type;
  if (!is_float(type) || reference.result.type == type) return expected;
  reference.result.with_floats([&](auto value_at) {
    add_narrowing(expected, value_at(0), reference.bits, candidate.bits, FloatFormat(type.bits));
  });
  return expected;
}

bool is_quiet(Results result) {
  const unsigned place = detail::quiet_bit_of(result.type.format);
  return (result.as<std::uint8_t>()[place / 8] >> place % 8 & 1) == 1;
}

std::string flags_text(int flags) {
  Words names;
  for (const auto& [flag, name] : kFlagNames) {
    if ((flags & flag) != 0) names.emplace_back(name);
  }
  return names.empty() ? "none" : joined(names, " and ");
}

std::string error_number_text(int number) {
  if (number == EDOM || number == ERANGE) return number == EDOM ? "EDOM" : "ERANGE";
  return std::to_string(number);
}

}  // namespace

std::string difference_in_effects(Also also, const Called& reference, const Called& candidate) {
  Words found;
  const detail::Type type = candidate.result.type;
  if (also.nans && is_float(type) && reference.bits == candidate.bits &&
      FloatFormat(type.bits).is_nan(candidate.bits) &&
      is_quiet(reference.result) != is_quiet(candidate.result)) {
    found.emplace_back(is_quiet(candidate.result) ? "a quiet NaN, not a signalling one"
                                                  : "a signalling NaN, not a quiet one");
  }
  const auto [expected, free_flags, may_set_range_error] = expectation_of(reference, candidate);
  const Effects actual = candidate.effects;
  if (const int counted = FE_ALL_EXCEPT & ~free_flags;
      also.flags && ((expected.flags ^ actual.flags) & counted) != 0) {
    found.push_back(fmt::format("flags: {}, not {}", flags_text(actual.flags & counted),
                                flags_text(expected.flags & counted)));
  }
  if (also.error_number && actual.error_number != expected.error_number &&
      !(may_set_range_error && actual.error_number == ERANGE)) {
    found.push_back(fmt::format("errno: {}, not {}", error_number_text(actual.error_number),
                                error_number_text(expected.error_number)));
  }
  return joined(found, "; ");
}

}  // namespace everyn
