// Decides what a campaign does next, from its ledgers alone. In order: the shards; the work of
// hosts that no longer count; any other gaps; open disputes; the re-check; and last the mismatches
// that only one node has seen. It also says which nodes each task must keep off, as a second run is
// worth most on another machine.
#pragma once

#include "slurm/results.hpp"

namespace everyn::slurm {

/// Sets of nodes to exclude, the best first. The next is tried if one leaves no node to run on.
using Exclusions = std::vector<Words>;

struct RoundPlan {
  Round round;
  std::map<Exclusions, RangeSet> tasks{};
  Words distrusted{};
};

/// Nothing if the campaign is complete.
std::optional<RoundPlan> next_round(const Campaign& campaign, const Results& results);

/// How the last round went.
struct RoundEnd {
  bool progress = false;
  bool any_finished = false;
  bool cancelled = false;
  bool unaccounted = false;  ///< Some tasks stopped by themselves, or never ran.
  bool deaths = false;
  bool had_bad_nodes = false;  ///< Before this round.
};

/// Nothing unless a person should look before another round is submitted.
std::optional<std::string> reason_to_stop(const Campaign& campaign, const RoundEnd& end);

}  // namespace everyn::slurm
