// Runs two functions on inputs of our choice, of which there may be more than 2^64. That replays a
// proof, confirms its wrong answers, and samples a domain that is too large for anything else.
#pragma once

#include "equal/sample_inputs.hpp"
#include "functions/pair.hpp"
#include "report/summary.hpp"

namespace everyn::equal {

struct Trial {
  Count tried = 0;
  Count failed = 0;
  std::map<Input, Mismatch> smallest{};  ///< Their `n` means nothing.
  bool was_stopped = false;              ///< By a signal or the time limit.
};

struct TrialLimits {
  Seconds time = Seconds::max();
  std::size_t listed = kDefaultListed;
  std::optional<Seconds> hang_limit{};
};

/// In order, on one thread. It also stops after a few crashes or hangs.
Trial try_inputs(const FunctionPair& pair, std::span<const Input> inputs,
                 const TrialLimits& limits);

/// The axes that hold the inputs to cover. `range` is nothing if they are all of more than 2^64.
Axes axes_within(const ClaimInfo& claim, std::optional<Range> range);

/// Adds edges and random inputs to an open summary. It can refute, but is never `holds`.
void sample_pair(const FunctionPair& pair, std::optional<Range> range, TrialLimits limits,
                 Summary& summary);

}  // namespace everyn::equal
