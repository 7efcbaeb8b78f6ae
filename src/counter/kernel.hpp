// The ways to play many Counter games at once, and the choice among them at run time.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "counter/rules.hpp"

#define EVERYN_INLINE inline __attribute__((always_inline))

// The compiler must assume that memory has changed. That keeps planes out of spilled registers,
// and it cannot carry a result for the high planes over from one batch to the next.
#define EVERYN_FORGET_MEMORY() asm volatile("" ::: "memory")

namespace everyn::counter {

/// A game lasts at most 63 moves.
inline constexpr std::size_t kCountPlanes = 6;

/// A group is 1024 lanes, a multiple of every kernel's batch.
inline constexpr unsigned kGroupBits = 10;
inline constexpr std::size_t kGroupSize = std::size_t{1} << kGroupBits;
inline constexpr std::size_t kGroupWords = kGroupSize / 64;

/// One bit for each lane of a group.
using GroupBits = std::array<u64, kGroupWords>;

/// One small value for each lane of a group; plane k holds their bits of weight 2^k.
struct alignas(64) LaneValues {
  std::array<GroupBits, kCountPlanes> planes{};

  [[nodiscard]] u64 at(std::size_t lane) const {
    u64 value = 0;
    for (std::size_t k = 0; k < kCountPlanes; ++k)
      value |= (planes[k][lane / 64] >> (lane % 64) & 1U) << k;
    return value;
  }
};

struct Trace {
  LaneValues simulated;
  LaneValues closed_form;
};

/// Over the simulated values.
struct Sums {
  u64 sum = 0;
  u64 louise_wins = 0;
};

struct Scan : Sums {
  bool all_agree = true;
};

/// One flipped bit in the result for one N. It sits in the code that real sweeps run, so that the
/// self-check shows that very code catching a wrong answer. N = 0 is never played: no fault.
struct InjectedFault {
  u64 n = 0;
  unsigned plane = 0;
  bool in_simulator = false;  ///< Else in the closed form.
};

/// Plays whole groups within one page. It leaves the simulated values of the last group in
/// `last_group`, so that an audit sees what this very loop computed.
using ScanFunction = Scan (*)(Range values, const InjectedFault& fault, LaneValues& last_group);

struct KernelFunctions {
  ScanFunction scan;
  /// Plays part of one group. N is in lane N mod 1024; other lanes hold anything.
  void (*trace_range)(Range values, const InjectedFault& fault, Trace& trace);
  /// Plays up to a group of any values. Value i is in lane i.
  void (*trace_list)(std::span<const u64> values, const InjectedFault& fault, Trace& trace);
  /// Plays whole groups within one page and leaves the closed form out, for when a user's answers
  /// take its place. `groups` has an entry for each.
  Sums (*simulate)(Range values, const InjectedFault& fault, std::span<LaneValues> groups);
  /// If there is one, the same scan in half the code. See faster_scan.hpp.
  ScanFunction short_scan = nullptr;
};

struct Kernel {
  std::string_view name;
  KernelFunctions moves;
  KernelFunctions winner;

  [[nodiscard]] const KernelFunctions& functions(Question question) const {
    return question == Question::moves ? moves : winner;
  }
};

/// Those that this CPU runs, slowest first.
const std::vector<Kernel>& available_kernels();

/// "auto" is the fastest. Throws BadInput for one that is unknown or that this CPU lacks.
const Kernel& find_kernel(std::string_view name);

Kernel scalar_kernel();
Kernel portable_kernel();
std::vector<Kernel> simd_kernels();

}  // namespace everyn::counter
