// Numbers as people type them: 1_000_000, 2.5e9, 0xFF, 2^64-1e9, max.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/types.hpp"

namespace everyn {

inline constexpr std::size_t kMaxNumberLength = 1000;

/// Evaluates `text` exactly. Throws BadInput, naming `what`, unless the result is in min..max.
Count parse_count(std::string_view text, std::string_view what, Count min, Count max);

inline u64 parse_number(std::string_view text, std::string_view what,
                        Range allowed = {0, kMaxU64}) {
  return static_cast<u64>(parse_count(text, what, allowed.first, allowed.last));
}

/// Plain decimal digits only, as files that everyn wrote hold them.
std::optional<Count> read_decimal(std::string_view digits);

}  // namespace everyn
