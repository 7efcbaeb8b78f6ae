// A job and all that is known of it: the finished tiles, who worked on them, and what went wrong.
// A sweep builds one in memory whether or not it is saved, and every report is made from one.
#pragma once

#include <set>
#include <vector>

#include "coverage/coverage.hpp"
#include "coverage/leg.hpp"
#include "coverage/shard.hpp"
#include "inputs/job.hpp"

namespace everyn {

/// The part of a job that one ledger's runs answer for.
struct Part {
  Shard shard;
  std::optional<Range> indices;  ///< Nothing for an empty shard.
};

/// A re-check that was stopped, so that a later run can go on with it.
struct PendingRecheck {
  double share = 0;
  RangeSet left;
};

struct Ledger {
  Job job;
  std::optional<Part> part{};  ///< Nothing for the whole job.
  u64 shards = 0;              ///< How many shards the whole job was cut into; 0 if it was not.
  Coverage coverage{};
  std::vector<Leg> legs{};  ///< Oldest first.
  std::set<HostFault> faults{};
  std::set<std::string> remarks{};  ///< See WorkDone::remarks.
  std::optional<PendingRecheck> recheck{};

  /// Lines that a later release wrote and that this one only carries along.
  std::set<std::string> unknown_records{};

  /// What its runs answer for: its part, or the whole job. Nothing for an empty shard.
  [[nodiscard]] std::optional<Range> own_indices() const {
    return part ? part->indices : job.inputs.indices;
  }

  /// The hosts on which a user's code once went wrong and then did not again. The code is to blame
  /// unless the host is, so these keep the job from holding until they are `distrusted`.
  [[nodiscard]] HostSet unsteady_hosts(const HostSet& distrusted) const;

  /// The number of ledgers among which the job's tiles are shared.
  [[nodiscard]] u64 sharing_tiles() const { return part && shards != 0 ? shards : 1; }
  [[nodiscard]] unsigned level_of_tiles() const;

  /// Forgets the work and the legs that have none of these indices, but not who was outvoted.
  void keep_only(const RangeSet& indices);

  /// Drops copies, and keeps the tiles few. It must follow any change, before a save or a report.
  void consolidate();
};

}  // namespace everyn
