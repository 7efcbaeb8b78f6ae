// The flags of x86. VEX records the last operation that set them, in four words: its kind, two
// operands or results, and the flags before it. A flag is worked out only when it is read.
#pragma once

#include "machine/operations.hpp"

namespace everyn::machine {

// Their places in the flags register.
inline constexpr unsigned kCarry = 0;
inline constexpr unsigned kParity = 2;
inline constexpr unsigned kAdjust = 4;
inline constexpr unsigned kZero = 6;
inline constexpr unsigned kSign = 7;
inline constexpr unsigned kOverflow = 11;

/// The condition that is the carry flag.
inline constexpr u64 kBelow = 2;

/// One bit, for a condition by the number that an instruction's encoding gives it.
Datum condition(const Addresses& addresses, u64 number, Operands record);

Datum all_flags(const Addresses& addresses, Operands record);

}  // namespace everyn::machine
