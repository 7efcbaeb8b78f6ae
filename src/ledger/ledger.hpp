// A job and what is done of it.
#pragma once

#include <vector>

#include "model/coverage.hpp"
#include "model/job.hpp"
#include "model/leg.hpp"
#include "model/shard.hpp"

namespace everyn {

/// The part of a job that one ledger's runs answer for.
struct Part {
  Shard shard;
  std::optional<Range> indices;  ///< Nothing for an empty shard.
};

struct Ledger {
  Job job;
  std::optional<Part> part{};  ///< Nothing for the whole job.
  u64 shards = 0;              ///< How many shards the whole job was cut into; 0 if it was not.
  Coverage coverage{};

  /// Oldest first. Two legs' indices overlap only where their results were compared and agreed.
  std::vector<Leg> legs{};

  [[nodiscard]] RangeSet gaps() const {
    return RangeSet(job.inputs.indices).without(coverage.covered());
  }
};

}  // namespace everyn
