// The types that users' functions take and return, and their bits. Not for direct use.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace everyn::detail {

template <class... Types>
struct List {};

enum class Format : std::uint8_t {
  unsigned_integer,
  signed_integer,
  float16,
  float32,
  float64,
  long_double,
  float128
};

/// A type, as the compiled part of the library sees it.
struct Type {
  Format format = Format::unsigned_integer;
  unsigned bits = 0;  // 1 for a bool

  friend constexpr bool operator==(Type, Type) = default;
};

// std::is_floating_point knows _Float16 and __float128 only in some modes of some compilers.
template <class T>
constexpr Format format_of() {
// On Arm, GCC 12 defines this macro but has the type only in C.
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
  if (std::is_same_v<T, _Float16>) return Format::float16;
#endif
#ifdef __SIZEOF_FLOAT128__
  if (std::is_same_v<T, __float128>) return Format::float128;
#endif
  if (std::is_same_v<T, float>) return Format::float32;
  if (std::is_same_v<T, double>) return Format::float64;
  if (std::is_same_v<T, long double>) return Format::long_double;
  return std::is_signed_v<T> ? Format::signed_integer : Format::unsigned_integer;
}

template <class T>
constexpr Type kTypeOf{format_of<T>(), std::is_same_v<T, bool> ? 1U : 8U * unsigned{sizeof(T)}};

template <class T>
constexpr bool kIsFloat = format_of<T>() >= Format::float16;

template <class T>
constexpr bool is_integer() {
  if constexpr (std::is_integral_v<T>) return sizeof(T) <= 8;
  return false;
}

/// Whether T has at most 2^64 values, so that a domain can hold them.
template <class T>
constexpr bool kIsSweepable = is_integer<T>() || (kIsFloat<T> && format_of<T>() <= Format::float64);

template <class T>
using FloatBits =
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class T>
constexpr T from_bits(std::uint64_t bits) {
  if constexpr (kIsFloat<T>) {
    return std::bit_cast<T>(static_cast<FloatBits<T>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

/// The place of the bit that makes a NaN quiet.
constexpr unsigned quiet_bit_of(Format format) {
  switch (format) {
    case Format::float16: return 9;
    case Format::float32: return 22;
    case Format::float64: return 51;
    case Format::long_double: return __LDBL_MANT_DIG__ - 2;
    default: return 111;
  }
}

/// For a float of up to 64 bits.
constexpr bool is_signalling(std::uint64_t bits, Type type) {
  const std::uint64_t quiet = std::uint64_t{1} << quiet_bit_of(type.format);
  const std::uint64_t magnitude = ~std::uint64_t{0} >> (65 - type.bits);
  return (bits & magnitude) - (magnitude & ~(2 * quiet - 1)) - 1 < quiet - 1;
}

template <class To, class From>
[[gnu::cold, gnu::noinline]] To signalling_nan_as(std::uint64_t bits) {
  constexpr unsigned kQuiet = quiet_bit_of(format_of<To>());
  To wide =
      static_cast<To>(from_bits<From>(bits | std::uint64_t{1} << quiet_bit_of(format_of<From>())));
  reinterpret_cast<unsigned char*>(&wide)[kQuiet / 8] ^= 1U << kQuiet % 8;
  return wide;
}

/// The bits of a From, as a To. A cast alone would make a signalling NaN quiet.
template <class To, class From, class Bits>
To argument_of(const Bits& bits) {
  if constexpr (kIsFloat<From> && format_of<To>() > format_of<From>()) {
    if (is_signalling(bits, kTypeOf<From>)) return signalling_nan_as<To, From>(bits);
    // So that the bits are read again. GCC would move them by way of the stack, which is slower.
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  return static_cast<To>(from_bits<From>(bits));
}

/// Values that count as equal have the same bits here: signed integers are extended to 64 bits, and
/// all NaNs become one. The rest stay narrow, so that a vector holds more of them.
template <class T>
constexpr auto bits_of(T value) {
  if constexpr (kIsFloat<T>) {
    // Tested on the bits, so that -ffast-math cannot remove the test.
    using Bits = decltype(FloatBits<T>{} + 0U);
    constexpr unsigned kFractionBits = sizeof(T) == 8 ? 52 : 13 * (sizeof(T) / 4) + 10;
    constexpr Bits kMagnitude = ~Bits{0} >> (8 * (sizeof(Bits) - sizeof(T)) + 1);
    constexpr Bits kInfinity = kMagnitude >> kFractionBits << kFractionBits;
    const Bits bits = std::bit_cast<FloatBits<T>>(value);
    return (bits & kMagnitude) > kInfinity ? kInfinity | Bits{1} << (kFractionBits - 1) : bits;
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<std::uint64_t>(std::int64_t{value});
  } else {
    return +value + 0U;
  }
}

}  // namespace everyn::detail
