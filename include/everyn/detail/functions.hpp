// Turns a user's two functions into one inlined loop. Not for direct use: it may change.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace everyn::detail {

struct Access;

enum class Format : std::uint8_t { unsigned_integer, signed_integer, float16, float32, float64 };

struct Sums {
  std::uint64_t wrapped = 0;  // of the reference's values, modulo 2^64
  std::uint64_t high = 0;     // of their upper halves; the two give the exact sum
  bool all_agree = true;
};

struct Functions {
  std::function<Sums(std::uint64_t first, std::uint32_t count)> scan;
  std::function<std::uint64_t(std::uint64_t n)> reference;
  std::function<std::uint64_t(std::uint64_t n)> candidate;
  bool (*same)(std::uint64_t expected, std::uint64_t actual);
  Format input;
  Format value;
  std::uint64_t largest_input;
  unsigned input_bits;
  std::optional<std::uint64_t> converted_from;  // the least N that widening changes
};

// GCC 12 has _Float16, but does not count it as a floating-point type.
template <class T>
constexpr bool kIsFloat =
#ifdef __FLT16_MAX__
    std::is_same_v<T, _Float16> ||
#endif
    std::is_floating_point_v<T>;

template <class T>
constexpr bool kIsSignedInteger = std::is_integral_v<T> && std::is_signed_v<T>;

template <class T>
constexpr Format format_of() {
  if (kIsFloat<T> && sizeof(T) == 2) return Format::float16;
  if (kIsFloat<T>) return sizeof(T) == 4 ? Format::float32 : Format::float64;
  return std::is_signed_v<T> ? Format::signed_integer : Format::unsigned_integer;
}

template <class Result, class Parameter>
std::remove_cvref_t<Parameter> parameter_of(const std::function<Result(Parameter)>& function);

// A generic lambda gets a std::uint64_t.
template <class Function>
struct InputOf {
  using Type = std::uint64_t;
};

template <class Function>
  requires requires(Function function) { parameter_of(std::function(function)); }
struct InputOf<Function> {
  using Type = decltype(parameter_of(std::function(std::declval<Function>())));
};

template <class Function>
using Input = InputOf<Function>::Type;

// The type whose bits N is, for a parameter of type Own. Both functions must see the same number,
// so of two floats or two signed integers it is the narrower.
template <class Own, class Other>
using Source = std::conditional_t<((kIsFloat<Own> && kIsFloat<Other>) ||
                                   (kIsSignedInteger<Own> && kIsSignedInteger<Other>)) &&
                                      sizeof(Other) < sizeof(Own),
                                  Other, Own>;

template <class T>
constexpr T input_from(std::uint64_t n) {
  static_assert(sizeof(T) <= 8, "take an integer, a _Float16, a float or a double");
  if constexpr (kIsFloat<T> && sizeof(T) == 2) {
    return std::bit_cast<T>(static_cast<std::uint16_t>(n));
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(n));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(n);
  } else {
    return static_cast<T>(n);
  }
}

template <class T>
constexpr std::uint64_t largest_input() {
  return std::is_same_v<T, bool> ? 1 : ~std::uint64_t{0} >> (64 - 8 * sizeof(T));
}

template <class T>
constexpr auto bits_of(T value) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                "return an integer, a bool, a float or a double");
  if constexpr (std::is_floating_point_v<T>) {
    // Tested on the bits, so that -ffast-math cannot remove the test.
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const auto bits = std::bit_cast<Bits>(value);
    const bool is_nan =
        (bits & ~Bits{0} >> 1U) > std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
    return is_nan ? std::bit_cast<Bits>(std::numeric_limits<T>::quiet_NaN()) : bits;
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<std::uint64_t>(std::int64_t{value});
  } else {
    return +value + 0U;
  }
}

// Non-zero if they differ. The same 64 bits are two values if only one type is signed and they
// have the top bit set.
template <class Expected, class Actual, class A, class B>
constexpr auto difference(A expected, B actual) {
  if constexpr (std::is_signed_v<Expected> != std::is_signed_v<Actual>) {
    return (expected ^ actual) | std::uint64_t{expected} >> 63U;
  } else {
    return expected ^ actual;
  }
}

template <class Reference, class Candidate>
Functions functions_of(Reference reference, Candidate candidate) {
  using Expected = std::remove_cvref_t<std::invoke_result_t<const Reference&, Input<Reference>>>;
  using Actual = std::remove_cvref_t<std::invoke_result_t<const Candidate&, Input<Candidate>>>;
  static_assert(std::is_same_v<Expected, Actual> ||
                    (std::is_integral_v<Expected> && std::is_integral_v<Actual>),
                "both functions must return integers, or the same floating-point type");
  using ReferenceSource = Source<Input<Reference>, Input<Candidate>>;
  using CandidateSource = Source<Input<Candidate>, Input<Reference>>;
  const auto expected_at = [reference](std::uint64_t n) {
    return bits_of(reference(static_cast<Input<Reference>>(input_from<ReferenceSource>(n))));
  };
  const auto actual_at = [candidate](std::uint64_t n) {
    return bits_of(candidate(static_cast<Input<Candidate>>(input_from<CandidateSource>(n))));
  };

  // No branch and no early exit, so that the compiler can vectorise it.
  const auto scan = [expected_at, actual_at](std::uint64_t first, std::uint32_t count) {
    constexpr bool kNarrow = sizeof(ReferenceSource) <= 4 && sizeof(CandidateSource) <= 4;
    auto n = static_cast<std::conditional_t<kNarrow, std::uint32_t, std::uint64_t>>(first);
    Sums sums;
    decltype(difference<Expected, Actual>(expected_at(0), actual_at(0))) differ = 0;
    for (; count != 0; --count, ++n) {
      const auto expected = expected_at(n);
      differ |= difference<Expected, Actual>(expected, actual_at(n));
      sums.wrapped += expected;
      sums.high += std::uint64_t{expected} >> 32U;
    }
    sums.all_agree = differ == 0;
    return sums;
  };
  constexpr std::uint64_t kLargest =
      largest_input<ReferenceSource>() & largest_input<CandidateSource>();
  constexpr bool kConverts = !std::is_same_v<ReferenceSource, Input<Reference>> ||
                             !std::is_same_v<CandidateSource, Input<Candidate>>;
  constexpr std::uint64_t kConvertedFrom = kIsFloat<ReferenceSource> ? 0 : kLargest / 2 + 1;
  return {scan,
          expected_at,
          actual_at,
          [](std::uint64_t expected, std::uint64_t actual) {
            return difference<Expected, Actual>(expected, actual) == 0;
          },
          format_of<ReferenceSource>(),
          format_of<Expected>(),
          kLargest,
          static_cast<unsigned>(8 * sizeof(ReferenceSource)),
          kConverts ? std::optional{kConvertedFrom} : std::nullopt};
}

}  // namespace everyn::detail
