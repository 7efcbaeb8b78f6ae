// Turns a user's two functions into one inlined loop. Not for direct use: it may change.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

namespace everyn::detail {

struct Access;

enum class Format : std::uint8_t { unsigned_integer, signed_integer, float32, float64 };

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
};

template <class T>
constexpr Format format_of() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Format::float32 : Format::float64;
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

template <class T>
constexpr T input_from(std::uint64_t n) {
  if constexpr (std::is_same_v<T, float>) {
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
  const auto expected_at = [reference](std::uint64_t n) {
    return bits_of(reference(input_from<Input<Reference>>(n)));
  };
  const auto actual_at = [candidate](std::uint64_t n) {
    return bits_of(candidate(input_from<Input<Candidate>>(n)));
  };

  // No branch and no early exit, so that the compiler can vectorise it.
  const auto scan = [expected_at, actual_at](std::uint64_t first, std::uint32_t count) {
    constexpr bool kNarrow = sizeof(Input<Reference>) <= 4 && sizeof(Input<Candidate>) <= 4;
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
      largest_input<Input<Reference>>() & largest_input<Input<Candidate>>();
  return {scan,
          expected_at,
          actual_at,
          [](std::uint64_t expected, std::uint64_t actual) {
            return difference<Expected, Actual>(expected, actual) == 0;
          },
          format_of<Input<Reference>>(),
          format_of<Expected>(),
          kLargest};
}

}  // namespace everyn::detail
