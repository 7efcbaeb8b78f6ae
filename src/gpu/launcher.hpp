// Turns indices into launches on one device, and what comes back into tallies.
#pragma once

#include "coverage/tally.hpp"
#include "gpu/device.hpp"
#include "gpu/driver_call.hpp"

namespace everyn::gpu {

/// Consecutive blocks of one size, which one launch plays.
struct Stretch {
  u64 first = 0;
  unsigned block_bits = 0;
  Launch launch{};

  [[nodiscard]] Range chunk(u64 number) const {
    return Block{first + (number << launch.chunk_bits), launch.chunk_bits}.range();
  }
};

class Launcher {
 public:
  /// `totals` is the number of the claim's.
  Launcher(std::shared_ptr<Device> device, std::size_t totals)
      : device_(std::move(device)), totals_(totals) {}

  /// They cover the indices in order, in blocks of at most `level`. A chunk may be limited to a
  /// page or more.
  [[nodiscard]] std::vector<Stretch> stretches_of(const Inputs& inputs, Range indices,
                                                  unsigned level, unsigned most_chunk_bits) const;

  /// Calls `meanwhile` while the device works. Throws AuditFailure, and Abandoned after a stop.
  std::vector<ChunkResult> run(
      Launch launch, const StopToken& stop, const std::function<void()>& meanwhile = [] {});

  [[nodiscard]] Tally tally_of(const ChunkResult& result) const;

  /// Throws an AuditFailure that names the device.
  [[noreturn]] void blame(std::string_view what) const;

  /// The first launch of each kernel also compiles it.
  void allow_for_compiling() { patience_ *= 10; }

 private:
  std::shared_ptr<Device> device_;
  std::size_t totals_;
  Seconds patience_ = launch_patience();
};

}  // namespace everyn::gpu
