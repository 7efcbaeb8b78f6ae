// Where the registers of x86-64 lie in a state.
#pragma once

#include <array>
#include <cstddef>

#include "base/types.hpp"

// Valgrind 3.27's header uses this word of C's, which GCC does not know in C++.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
#define _Static_assert static_assert
extern "C" {
#include <valgrind/libvex_guest_amd64.h>
}
#undef _Static_assert

namespace everyn::machine {

inline constexpr u64 kRax = offsetof(VexGuestAMD64State, guest_RAX);
inline constexpr u64 kRcx = offsetof(VexGuestAMD64State, guest_RCX);
inline constexpr u64 kRdx = offsetof(VexGuestAMD64State, guest_RDX);
inline constexpr u64 kRbx = offsetof(VexGuestAMD64State, guest_RBX);
inline constexpr u64 kRsp = offsetof(VexGuestAMD64State, guest_RSP);
inline constexpr u64 kRbp = offsetof(VexGuestAMD64State, guest_RBP);
inline constexpr u64 kRsi = offsetof(VexGuestAMD64State, guest_RSI);
inline constexpr u64 kRdi = offsetof(VexGuestAMD64State, guest_RDI);
inline constexpr u64 kR8 = offsetof(VexGuestAMD64State, guest_R8);
inline constexpr u64 kR9 = offsetof(VexGuestAMD64State, guest_R9);
inline constexpr u64 kR11 = offsetof(VexGuestAMD64State, guest_R11);
inline constexpr u64 kRip = offsetof(VexGuestAMD64State, guest_RIP);
inline constexpr u64 kDirection = offsetof(VexGuestAMD64State, guest_DFLAG);
inline constexpr u64 kThreadPointer = offsetof(VexGuestAMD64State, guest_FS_CONST);

/// VEX keeps no flags, but four words on the last operation that set them.
inline constexpr u64 kFlagRecord = offsetof(VexGuestAMD64State, guest_CC_OP);

/// From here on the model of the system keeps what it must remember.
inline constexpr u64 kSystemRegisters = sizeof(VexGuestAMD64State);

inline constexpr std::array kArgumentRegisters{kRdi, kRsi, kRdx, kRcx, kR8, kR9};

}  // namespace everyn::machine
