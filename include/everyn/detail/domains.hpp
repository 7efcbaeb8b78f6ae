// What everyn::all, between and product return. Not for direct use: hold one with `auto`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "everyn/detail/types.hpp"

namespace everyn::detail {

/// The values of one argument. The compiled part of the library checks the ends.
struct Interval {
  Type type{};
  bool whole = true;
  std::uint64_t first = 0;  // as bits
  std::uint64_t last = 0;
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
