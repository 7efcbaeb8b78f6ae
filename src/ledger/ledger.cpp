#include "ledger/ledger.hpp"

#include <utility>

#include "coverage/consensus.hpp"
#include "ledger/history.hpp"

namespace everyn {

unsigned Ledger::level_of_tiles() const {
  return TileScale{job.inputs.indices.size(), coverage.covered().count(), sharing_tiles()}
      .job_level(0);
}

void Ledger::keep_only(const RangeSet& indices) {
  // A tile at the edge is compared with others that lie beyond it.
  RangeSet kept = indices;
  kept.add(Consensus(coverage).lost_votes());
  Tiles at_edge = coverage.in_order();
  std::erase_if(at_edge, [&](const Tile* tile) { return !kept.overlaps(tile->indices); });
  kept.add(indices_of(at_edge));
  coverage.keep_only(kept);
  std::erase_if(legs, [&](Leg& leg) {
    const RangeSet all = std::exchange(leg.indices, leg.indices.within(kept));
    if (leg.runs > 1) leg.hosts.clear();
    return leg.indices.empty() && !all.empty();
  });
}

HostSet Ledger::unsteady_hosts(const HostSet& distrusted) const {
  HostSet hosts;
  for (const HostFault& fault : faults) {
    if (job.claim.candidate.is_users_code() && !fault.from_outside &&
        !distrusted.contains(Host(fault.host)))
      hosts.add(Host(fault.host));
  }
  return hosts;
}

void Ledger::consolidate() { coverage.consolidate(level_of_tiles(), run_twice(legs)); }

}  // namespace everyn
