// The operations that generic rules are written in, for plain 64-bit words. The symbolic words of
// src/symbolic overload the same names, so one source both runs and is proved.
#pragma once

#include <bit>

#include "base/types.hpp"

namespace everyn {

constexpr u64 popcount(u64 x) { return static_cast<u64>(std::popcount(x)); }
constexpr u64 ctz(u64 x) { return static_cast<u64>(std::countr_zero(x)); }
constexpr u64 clz(u64 x) { return static_cast<u64>(std::countl_zero(x)); }

/// The highest set bit alone; 0 for 0.
constexpr u64 top_bit(u64 x) { return std::bit_floor(x); }

// Total versions of the operations that C++ leaves undefined in places.
constexpr u64 shift_left(u64 x, u64 by) { return by < 64 ? x << by : 0; }
constexpr u64 shift_right(u64 x, u64 by) { return by < 64 ? x >> by : 0; }
constexpr u64 quotient(u64 x, u64 by) { return by == 0 ? 0 : x / by; }
constexpr u64 modulo(u64 x, u64 by) { return by == 0 ? x : x % by; }

constexpr u64 choose(bool condition, u64 yes, u64 no) { return condition ? yes : no; }

/// Whether the condition holds for any value that the word stands for.
constexpr bool ever(bool condition) { return condition; }

}  // namespace everyn
