// libVEX, the front end of Valgrind, which decodes machine code into an intermediate code. Its
// optimiser is off, since that would delete a dead load or division and the crash with it.
#pragma once

#include "machine/image.hpp"

extern "C" {
#include <valgrind/libvex.h>
}

namespace everyn::machine {

/// In a block.
inline constexpr int kMostInstructions = 30;

/// Enough for so many, and for a look past their end.
using CodeBytes = std::array<std::uint8_t, 16 * kMostInstructions + 32>;

CodeBytes bytes_at(const Image& image, u64 address);

/// The result lives in VEX's arena until the next call. It is null if VEX gives up.
const IRSB* decode(const CodeBytes& bytes, u64 address);

std::string name_of(IROp op);

/// For a message, such as "the instruction `mulsd %xmm1,%xmm0`".
std::string instruction_text(const Image& image, u64 address);

}  // namespace everyn::machine
