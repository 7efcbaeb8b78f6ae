#include "functions/measure.hpp"

#include <fmt/format.h>

#include <cfloat>

#include "base/tuning.hpp"
#include "functions/screen.hpp"

namespace everyn {
namespace {

using detail::Format;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class T>
void copy_as_bits(Results results, std::span<u64> bits) {
  std::transform(results.as<T>(), results.as<T>() + bits.size(), bits.begin(), detail::bits_of<T>);
}

template <class Signed>
void copy_integers(Results results, std::span<u64> bits) {
  if (results.type.format == Format::signed_integer) {
    copy_as_bits<Signed>(results, bits);
  } else {
    copy_as_bits<std::make_unsigned_t<Signed>>(results, bits);
  }
}

// For results of up to 64 bits.
void own_bits(Results results, std::span<u64> bits) {
  if (results.type.format == Format::float32) {
    copy_as_bits<float>(results, bits);
  } else if (results.type.format == Format::float64) {
    copy_as_bits<double>(results, bits);
  } else if (results.type.bits <= 8) {
    copy_integers<std::int8_t>(results, bits);
  } else if (results.type.bits == 16) {
    copy_integers<std::int16_t>(results, bits);
  } else if (results.type.bits == 32) {
    copy_integers<std::int32_t>(results, bits);
  } else {
    copy_integers<std::int64_t>(results, bits);
  }
  if (results.type.format != Format::float16) return;
  constexpr FloatFormat kHalf(16);
  for (u64& value : bits) value = kHalf.is_nan(value) ? kHalf.quiet_nan() : value;
}

void comparable_bits(const FunctionPair& pair, Results results, std::span<u64> bits) {
  const detail::Type target = pair.candidate.result;
  if (results.type.format < Format::float16 || results.type == target) {
    own_bits(results, bits);
    return;
  }
  results.with_floats([&](auto value_at) {
    for (std::size_t i = 0; i < bits.size(); ++i)
      bits[i] = FloatFormat(target.bits).rounded(value_at(i), pair.rounding);
  });
}

template <class Wide>
Wide unit_at(Wide size, Wide actual, FloatFormat floats, ErrorUnit unit) {
  if (unit != ErrorUnit::ulp) return unit == ErrorUnit::relative ? size : 1;
  const int exponent = floats.exponent_of(size);
  const double spacing = floats.spacing(exponent);
  // Below a power of two, the floats are twice as dense.
  const bool falls_short = actual < size && -actual < size &&
                           exponent > 1 - floats.top_exponent() &&
                           size == spacing * static_cast<double>(floats.smallest_normal());
  return falls_short ? spacing / 2 : spacing;
}

template <class Wide>
double error_of(Wide reference, u64 rounded, u64 actual_bits, FloatFormat floats, ErrorUnit unit) {
  if (floats.is_nan(rounded) || floats.is_nan(actual_bits))
    return rounded == actual_bits ? 0 : kInfinity;
  const double actual = floats.value_of(actual_bits);
  const Wide size = reference > 0 ? reference : 0 - reference;  // never -0, as it may divide
  const bool overflows = size > floats.value_of(floats.infinity() - 1);
  if (actual == reference || (overflows && actual_bits == rounded)) return 0;
  if (size == Wide{kInfinity}) return kInfinity;
  // Infinity counts as the next power of two. No double holds 2^1024, so both are halved first.
  const bool is_infinite = std::isinf(actual);
  const Wide difference =
      is_infinite ? std::copysign(std::ldexp(1.0, floats.top_exponent()), actual) - reference / 2
                  : actual - reference;
  const Wide error = (difference < 0 ? -difference : difference) /
                     unit_at<Wide>(size, actual, floats, unit) * (is_infinite ? 2 : 1);
  // Rounded up, so that an error just above a tolerance does not come out equal to it.
  const auto narrowed = static_cast<double>(error);
  return narrowed < error ? std::bit_cast<double>(std::bit_cast<u64>(narrowed) + 1) : narrowed;
}

// The same as error_of(), for floats, and with no branch.
template <ErrorUnit kUnit, class Reference>
void float_errors(const Reference* references, const float* actuals, std::size_t count,
                  Measurements& out) {
  for (std::size_t i = 0; i < count; ++i) {
    const double reference = references[i];
    const double size = std::abs(reference);
    const double actual = std::clamp<double>(actuals[i], -0x1p128, 0x1p128);
    const double distance = std::abs(actual - reference);
    double error = distance;
    if constexpr (kUnit == ErrorUnit::ulp) error *= ulps_in_one(reference, actuals[i]);
    if constexpr (kUnit == ErrorUnit::relative) error /= size;
    error = error < kInfinity ? error : kInfinity;
    error = distance == 0 ? 0 : error;
    const double unless_it_overflows = size <= FLT_MAX ? error : 0;
    out.errors[i] = out.expected[i] == out.actual[i] ? unless_it_overflows : error;
  }
}

template <class Reference>
void measure_floats(const Reference* references, const float* actuals, std::size_t count,
                    const std::optional<Tolerance>& tolerance, Measurements& out) {
  for (std::size_t i = 0; i < count; ++i) out.actual[i] = detail::bits_of(actuals[i]);
  if (!tolerance) return;
  if (tolerance->unit == ErrorUnit::ulp) {
    float_errors<ErrorUnit::ulp>(references, actuals, count, out);
  } else if (tolerance->unit == ErrorUnit::relative) {
    float_errors<ErrorUnit::relative>(references, actuals, count, out);
  } else {
    float_errors<ErrorUnit::absolute>(references, actuals, count, out);
  }
}

// In the modes that are in force.
[[gnu::noinline]] EVERYN_FOR_EACH_CPU void round_to_floats(Results expected, std::size_t count,
                                                           Measurements& out) {
  if (expected.type.format == Format::float32) {
    copy_as_bits<float>(expected, std::span(out.expected).first(count));
    return;
  }
  for (std::size_t i = 0; i < count; ++i)
    out.expected[i] = detail::bits_of(static_cast<float>(expected.as<double>()[i]));
}

EVERYN_FOR_EACH_CPU void measure_floats(Results expected, const float* actuals, std::size_t count,
                                        const std::optional<Tolerance>& tolerance,
                                        Measurements& out) {
  if (expected.type.format == Format::float32) {
    measure_floats(expected.as<float>(), actuals, count, tolerance, out);
  } else {
    measure_floats(expected.as<double>(), actuals, count, tolerance, out);
  }
}

}  // namespace

void measure(const FunctionPair& pair, Results expected, Results actual, std::size_t count,
             Method method, Measurements& measurements) {
  const std::optional<Tolerance>& tolerance = pair.info.tolerance;
  if (method == Method::fastest && actual.type.format == Format::float32 &&
      expected.type.format <= Format::float64) {
    {
      const ModesInForce rounding(pair.rounding_modes);
      round_to_floats(expected, count, measurements);
    }
    measure_floats(expected, actual.as<float>(), count, tolerance, measurements);
    return;
  }
  comparable_bits(pair, expected, std::span(measurements.expected).first(count));
  own_bits(actual, std::span(measurements.actual).first(count));
  if (!tolerance) return;
  expected.with_floats([&](auto value_at) {
    for (std::size_t i = 0; i < count; ++i) {
      measurements.errors[i] =
          error_of(value_at(i), measurements.expected[i], measurements.actual[i],
                   FloatFormat(actual.type.bits), tolerance->unit);
    }
  });
}

std::string unrounded_text(Results results) {
  std::string text;
  results.with_floats([&](auto value_at) {
    using Shown = std::conditional_t<sizeof(value_at(0)) <= sizeof(double), double, long double>;
    text = fmt::to_string(static_cast<Shown>(value_at(0)));
  });
  return text;
}

u64 comparable_bits(const FunctionPair& pair, Results results) {
  u64 bits = 0;
  comparable_bits(pair, results, {&bits, 1});
  return bits;
}

}  // namespace everyn
