// What everyn::all, between and product return. Not for direct use: hold one with `auto`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>

#include "everyn/detail/types.hpp"

namespace everyn::detail {

/// Any integer or float, exactly: a long double has at least 64 bits of precision.
struct Number {
  template <class T>
    requires(std::is_arithmetic_v<T> || std::is_enum_v<T> || kIsFloat<T>)
  constexpr Number(T number) : value(static_cast<long double>(number)) {}

  long double value;
};

/// A float is rounded to the nearest T. Nothing if T is an integer that cannot hold the number.
template <class T, class Given>
constexpr std::optional<std::uint64_t> bits_as(Given number) {
  if constexpr (!kIsFloat<T>) {
    using Limits = std::numeric_limits<T>;
    const long double value = Number(number).value;
    const bool within =
        value >= Number(Limits::min()).value && value <= Number(Limits::max()).value;
    if (!within || Number(static_cast<T>(number)).value != value) return std::nullopt;
  }
  return bits_of(static_cast<T>(number));
}

/// The values of one argument. The compiled part of the library checks the ends.
struct Interval {
  Type type{};
  bool whole = true;
  std::optional<std::uint64_t> first{};  // as bits
  std::optional<std::uint64_t> last{};
};

template <class... Arguments>
struct Values {
  std::array<Interval, sizeof...(Arguments)> intervals{};
};

inline constexpr std::size_t kMaxArguments = 8;

template <class T>
constexpr bool kIsValues = false;

template <class... Arguments>
constexpr bool kIsValues<Values<Arguments...>> = true;

template <class... Arguments>
constexpr Values<Arguments...> joined_values(const Values<Arguments...>& only) {
  static_assert(sizeof...(Arguments) <= kMaxArguments, "everyn: a check has at most 8 arguments");
  return only;
}

template <class... Left, class... Right, class... Rest>
constexpr auto joined_values(const Values<Left...>& left, const Values<Right...>& right,
                             const Rest&... rest) {
  Values<Left..., Right...> both;
  std::copy(right.intervals.begin(), right.intervals.end(),
            std::copy(left.intervals.begin(), left.intervals.end(), both.intervals.begin()));
  return joined_values(both, rest...);
}

}  // namespace everyn::detail
