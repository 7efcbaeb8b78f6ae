// Where VEX is more forgiving than a processor. It is made to run right programs, so it gives flags
// a value that the manuals leave open, and lets some misaligned operands pass. A proof may not.
#pragma once

#include <span>

#include "base/types.hpp"

namespace everyn::machine {

struct Quirks {
  u64 open_flags = 0;            ///< As a mask of the flags register.
  bool needs_alignment = false;  ///< If it has an operand of 16 bytes in memory.
  bool realigns_stack = false;   ///< It is `and $mask, %rsp`.
  bool is_mistranslated = false;
};

/// Of the instruction that these bytes start with. There are at least 20.
Quirks quirks_of(std::span<const std::uint8_t> bytes);

}  // namespace everyn::machine
