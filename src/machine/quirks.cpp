#include "machine/quirks.hpp"

#include "machine/flags.hpp"

namespace everyn::machine {
namespace {

struct Encoding {
  unsigned opcode = 0;  // with its map: 0x0F.. or 0x38.. or 0x3A..
  unsigned modrm = 0;
  unsigned prefix = 0;  // 0x66, 0xF2 or 0xF3, as it selects among instructions
  bool has_size_prefix = false;
  unsigned rex = 0;
  bool is_avx = false;
};

Encoding decode(std::span<const std::uint8_t> bytes) {
  constexpr std::array<std::uint8_t, 11> kPrefixes{0x66, 0xF2, 0xF3, 0xF0, 0x67, 0x2E,
                                                   0x36, 0x3E, 0x26, 0x64, 0x65};
  Encoding found;
  std::size_t i = 0;
  for (; i < 14 && std::ranges::count(kPrefixes, bytes[i]) > 0; ++i) {
    found.has_size_prefix |= bytes[i] == 0x66;
    if (bytes[i] == 0xF2 || bytes[i] == 0xF3 || (bytes[i] == 0x66 && found.prefix == 0))
      found.prefix = bytes[i];
  }
  if (bytes[i] >> 4U == 4) found.rex = bytes[i++];
  unsigned map = 0;
  if (bytes[i] == 0xC4 || bytes[i] == 0xC5) {
    found.is_avx = true;
    map = bytes[i++] == 0xC5 ? 0x0F : std::array{0U, 0x0FU, 0x38U, 0x3AU}[bytes[i++] & 3U];
    found.prefix = std::array{0U, 0x66U, 0xF3U, 0xF2U}[bytes[i++] & 3U];
  } else if (bytes[i] == 0x0F) {
    map = bytes[i++];
    if (bytes[i] == 0x38 || bytes[i] == 0x3A) map = bytes[i++];
  }
  found.opcode = map << 8U | bytes[i];
  found.modrm = bytes[i + 1];
  return found;
}

constexpr u64 mask_of(std::initializer_list<unsigned> flags) {
  u64 mask = 0;
  for (const unsigned flag : flags) mask |= u64{1} << flag;
  return mask;
}

u64 open_flags(const Encoding& code) {
  constexpr u64 kMostOften = mask_of({kOverflow, kSign, kParity, kAdjust});
  const bool divides = (code.modrm >> 3U & 7U) >= 6;
  switch (code.opcode) {
    case 0xF6:
    case 0xF7: return divides ? kMostOften | mask_of({kCarry, kZero}) : 0;
    case 0x0FBC:  // bsf and tzcnt
    case 0x0FBD: return kMostOften | (code.prefix == 0xF3 ? 0 : mask_of({kCarry}));
    case 0x0FA3:  // bt and its like
    case 0x0FAB:
    case 0x0FB3:
    case 0x0FBA:
    case 0x0FBB: return kMostOften;
    case 0x38F7: return code.prefix == 0 ? mask_of({kSign, kParity, kAdjust}) : 0;  // bextr
    default: return 0;
  }
}

}  // namespace

Quirks quirks_of(std::span<const std::uint8_t> bytes) {
  const Encoding code = decode(bytes);
  const auto is_among = [&](std::initializer_list<unsigned> opcodes) {
    return std::ranges::count(opcodes, code.opcode) > 0;
  };
  const bool moves_unaligned = is_among({0x0F10, 0x0F11, 0x0FF0, 0x0FF7}) ||
                               (code.prefix == 0xF3 && is_among({0x0F6F, 0x0F7F}));
  const bool has_32_bits = !code.has_size_prefix && (code.rex & 8U) == 0;
  // At 16 bits, the first has no defined result for a count above 16, and VEX clears the rest of
  // the registers for the second.
  const bool is_double_shift = is_among({0x0FA4, 0x0FA5, 0x0FAC, 0x0FAD});
  const bool is_short_exchange =
      code.opcode >> 3U == 0x90 >> 3U && (code.opcode != 0x90 || code.rex != 0);
  // VEX makes up the system's part of the flags, the segments, and what xgetbv says.
  const bool is_of_system = is_among({0x8C, 0x8E, 0x9C, 0x9D, 0x0F00, 0x0F01});
  return {.open_flags = open_flags(code),
          .needs_alignment = !code.is_avx && !moves_unaligned,
          .realigns_stack = code.rex == 0x48 && is_among({0x81, 0x83}) && code.modrm == 0xE4,
          .is_mistranslated =
              is_of_system || (code.has_size_prefix && (is_double_shift || is_short_exchange)),
          .is_scan_of_32_bits = has_32_bits && code.prefix != 0xF3 && is_among({0x0FBC, 0x0FBD}),
          .is_swap_of_32_bits = has_32_bits && code.opcode == 0x0FB1};
}

}  // namespace everyn::machine
