// Where VEX differs from a processor. It is made to run what compilers write, so it gives flags a
// value that the manuals leave open, lets some misaligned operands pass, and has a few slips.
#pragma once

#include <span>

#include "base/types.hpp"

namespace everyn::machine {

struct Quirks {
  u64 open_flags = 0;            ///< As a mask of the flags register.
  bool needs_alignment = false;  ///< If it has an operand of 16 bytes in memory.
  bool realigns_stack = false;   ///< It is `and $mask, %rsp`.
  bool is_mistranslated = false;

  // A 32-bit result clears the upper half of its register, but these do not always have a result.
  bool is_scan_of_32_bits = false;
  bool is_swap_of_32_bits = false;

  [[nodiscard]] bool changes_what_vex_says() const {
    return open_flags != 0 || is_scan_of_32_bits || is_swap_of_32_bits;
  }
};

/// Of the instruction that these bytes start with. There are at least 20.
Quirks quirks_of(std::span<const std::uint8_t> bytes);

}  // namespace everyn::machine
