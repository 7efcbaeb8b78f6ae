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

// Calls `visit` with a function from a place to the result there, as a double or a wider type.
template <class Visit>
void with_floats(Results results, Visit visit) {
  switch (results.type.format) {
    case Format::float16:
      return visit(
          [&](std::size_t i) { return FloatFormat(16).value_of(results.as<std::uint16_t>()[i]); });
    case Format::float32:
      return visit([&](std::size_t i) { return double{results.as<float>()[i]}; });
    case Format::long_double:
      return visit([&](std::size_t i) { return results.as<long double>()[i]; });
#ifdef __SIZEOF_FLOAT128__
    case Format::float128: return visit([&](std::size_t i) { return results.as<__float128>()[i]; });
#endif
    default: return visit([&](std::size_t i) { return results.as<double>()[i]; });
  }
}

void comparable_bits(const FunctionPair& pair, Results results, std::span<u64> bits) {
  const detail::Type target = pair.candidate.result;
  if (results.type.format < Format::float16 || results.type == target) {
    own_bits(results, bits);
    return;
  }
  with_floats(results, [&](auto value_at) {
    for (std::size_t i = 0; i < bits.size(); ++i)
      bits[i] = FloatFormat(target.bits).rounded(value_at(i), pair.rounding);
  });
}

template <class Wide>
double error_of(Wide reference, u64 rounded, u64 actual_bits, FloatFormat floats, ErrorUnit unit) {
  if (floats.is_nan(rounded) || floats.is_nan(actual_bits))
    return rounded == actual_bits ? 0 : kInfinity;
  const Wide actual = floats.value_of(actual_bits);
  const Wide size = reference > 0 ? reference : 0 - reference;  // never -0, as it may divide
  const bool overflows = size > floats.value_of(floats.infinity() - 1);
  if (actual == reference || (overflows && actual_bits == rounded)) return 0;
  if (size == Wide{kInfinity}) return kInfinity;
  const Wide distance = actual < reference ? reference - actual : actual - reference;
  const Wide error =
      distance / (unit == ErrorUnit::ulp ? Wide{floats.spacing(floats.exponent_of(size))} : size);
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
    const double distance = std::abs(actuals[i] - reference);
    double error = kUnit == ErrorUnit::ulp ? distance * ulps_in_one(reference) : distance / size;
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
  } else {
    float_errors<ErrorUnit::relative>(references, actuals, count, out);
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
  with_floats(expected, [&](auto value_at) {
    for (std::size_t i = 0; i < count; ++i) {
      measurements.errors[i] =
          error_of(value_at(i), measurements.expected[i], measurements.actual[i],
                   FloatFormat(actual.type.bits), tolerance->unit);
    }
  });
}

std::string unrounded_text(Results results) {
  std::string text;
  with_floats(results, [&](auto value_at) {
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
