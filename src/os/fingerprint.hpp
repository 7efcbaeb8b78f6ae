#pragma once

#include <string>
#include <string_view>

#include "base/types.hpp"

namespace everyn {

/// 2^64 divided by the golden ratio.
inline constexpr u64 kGolden = 0x9E3779B97F4A7C15;

/// SplitMix64's output for step `index`. Digests and random inputs depend on it, so it is part
/// of the ledger format.
constexpr u64 mix(u64 index) {
  u64 x = (index + 1) * kGolden;
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EB;
  return x ^ (x >> 31U);
}

/// XXH3-128 in hexadecimal. It detects accidents, not forgery.
std::string fingerprint(std::string_view bytes);

/// The same of a file's bytes, in constant memory. Throws BadInput.
std::string fingerprint_file(const std::string& path);

}  // namespace everyn
