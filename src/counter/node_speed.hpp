// Measures how fast this machine sweeps `counter`: real sweeps, with the driver and the audit. The
// counts of threads take turns, so that a slow moment of the machine falls on all of them alike.
#pragma once

#include "base/clock.hpp"
#include "claim/claim.hpp"

namespace everyn::counter {

/// Half of its high bits are set, so its games are of typical length.
inline constexpr u64 kTypicalN = 0x9E3779B900000000;

/// Every build must give this digest for this range, with any kernel on any machine.
inline constexpr Range kSignatureRange{kTypicalN, kTypicalN + 9'999'999};
inline constexpr u64 kSignature = 0x26CD75905D2F7CF1;

/// Throws AuditFailure unless it is kSignature.
void require_signature(u64 digest);

struct Repetition {
  Seconds wall;
  Seconds cpu;  ///< Of all threads.
};

struct ThreadsSpeed {
  unsigned threads = 1;
  u64 values = 0;  ///< In each repetition.
  std::vector<Repetition> repetitions{};
};

struct NodeSpeed {
  u64 signature = 0;
  std::vector<ThreadsSpeed> speeds{};
};

/// Takes about `time`, but makes at least six repetitions. Throws AuditFailure for a wrong
/// signature, a mismatch, or two repetitions that disagree.
NodeSpeed measure_node(const std::shared_ptr<const Claim>& claim,
                       const std::vector<unsigned>& threads, Seconds time);

}  // namespace everyn::counter
