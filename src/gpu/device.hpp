// What a device is asked and what it answers. The rest of this folder knows OpenCL only through
// this.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "inputs/inputs.hpp"

namespace everyn::gpu {

/// The threads of a device work in groups of this many.
inline constexpr unsigned kGroupThreadBits = 6;

inline constexpr u64 kMaxChunks = u64{1} << 16U;

/// Consecutive indices, in equal blocks. Each thread plays one *span* of at most a page, and the
/// device adds up those of each *chunk*, so that little comes back.
struct Launch {
  PageWalk walk{};
  u64 offset = 0;  ///< Of the first index, in its page.
  u64 chunks = 0;
  unsigned span_bits = 0;
  unsigned chunk_bits = 0;  ///< From span_bits to kGroupThreadBits more.

  /// Else the device may say only whether a chunk has any mismatch, which is quicker.
  bool counts_mismatches = false;

  /// For the self-check: makes the closed form wrong at each N whose remainder by 32 is set here.
  std::uint32_t flipped_lanes = 0;

  /// Comes back with each chunk, so that what is left from another launch cannot pass for a result.
  u64 ticket = 0;
};

/// As kernel.cl writes it.
struct ChunkResult {
  u64 ticket = 0;
  u64 played = 0;
  u64 sum = 0;
  u64 louise_wins = 0;
  u64 digest = 0;
  u64 mismatches = 0;
  u64 smallest = 0;
  u64 largest = 0;
  u64 checksum = 0;
};

/// Its functions throw RunError, and may hang.
class Device {
 public:
  virtual ~Device() = default;

  /// Such as "opencl:0 (NVIDIA H100)".
  [[nodiscard]] virtual std::string name() const = 0;

  /// How many threads keep it busy.
  [[nodiscard]] virtual u64 wanted_threads() const = 0;

  /// The first call compiles the kernel.
  virtual std::vector<ChunkResult> run(const Launch& launch) = 0;
};

}  // namespace everyn::gpu
