#include "machine/vex.hpp"

#include <fmt/format.h>

#include "text/text.hpp"

namespace everyn::machine {
namespace {

constexpr int kTraceFrontEnd = 1 << 7;

// All that VEX has printed.
std::string printed;

struct Undecodable : std::exception {};

__attribute__((noreturn)) void on_failure() { throw Undecodable(); }

VexTranslateArgs vex_settings() {
  VexControl control;
  LibVEX_default_VexControl(&control);
  control.iropt_level = 0;
  control.guest_chase = False;
  control.guest_max_insns = kMostInstructions;
  LibVEX_Init(
      on_failure, [](const HChar* text, SizeT size) { printed.append(text, size); }, 0, &control);
  VexTranslateArgs settings{};  // NOLINT(bugprone-invalid-enum-default-initialization)
  LibVEX_default_VexArchInfo(&settings.archinfo_guest);
  LibVEX_default_VexAbiInfo(&settings.abiinfo_both);
  settings.arch_guest = settings.arch_host = VexArchAMD64;
  settings.archinfo_guest.endness = VexEndnessLE;
  // An older processor takes lzcnt and tzcnt for other instructions, so it gets no proof of them.
  settings.archinfo_guest.hwcaps =
      VEX_HWCAPS_AMD64_SSE3 | VEX_HWCAPS_AMD64_SSSE3 | VEX_HWCAPS_AMD64_CX16;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    settings.archinfo_guest.hwcaps |= VEX_HWCAPS_AMD64_LZCNT | VEX_HWCAPS_AMD64_AVX |
                                      VEX_HWCAPS_AMD64_BMI | VEX_HWCAPS_AMD64_AVX2;
  }
  settings.archinfo_host = settings.archinfo_guest;
  settings.abiinfo_both.guest_stack_redzone_size = 128;
  settings.abiinfo_both.guest_amd64_assume_fs_is_const = True;
  settings.chase_into_ok = [](void* /*unused*/, Addr /*target*/) -> Bool { return False; };
  settings.needs_self_check = [](auto... /*unused*/) -> UInt { return 0; };
  settings.disp_cp_xassisted = &printed;  // It must only not be null.
  return settings;
}

const IRSB* front_end(const CodeBytes& bytes, u64 address, int trace) {
  static VexTranslateArgs settings = vex_settings();
  VexGuestExtents extents;
  VexTranslateResult result;
  VexRegisterUpdates updates = VexRegUpdAllregsAtEachInsn;
  settings.guest_bytes = bytes.data();
  settings.guest_bytes_addr = address;
  settings.guest_extents = &extents;
  settings.traceflags = trace;
  printed.clear();
  try {
    return LibVEX_FrontEnd(&settings, &result, &updates);
  } catch (const Undecodable&) {
    return nullptr;
  }
}

}  // namespace

const IRSB* decode(const CodeBytes& bytes, u64 address) { return front_end(bytes, address, 0); }

CodeBytes bytes_at(const Image& image, u64 address) {
  CodeBytes bytes{};
  image.read(address, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

std::string name_of(IROp op) {
  printed.clear();
  ppIROp(op);
  return printed;
}

std::string instruction_text(const Image& image, u64 address) {
  const CodeBytes bytes = bytes_at(image, address);
  if (bytes[0] == 0x62) return "an instruction of AVX-512";
  front_end(bytes, address, kTraceFrontEnd);
  const std::size_t start = printed.find(":  ");
  const std::string line = start == std::string::npos ? "" : printed.substr(start + 1);
  const std::string text = joined(words_of(line.substr(0, line.find('\n'))), " ");
  if (!text.empty() && !text.starts_with("--")) return fmt::format("the instruction `{}`", text);
  return fmt::format("the instruction that starts with {:02x} {:02x} {:02x} {:02x}", bytes[0],
                     bytes[1], bytes[2], bytes[3]);
}

}  // namespace everyn::machine
