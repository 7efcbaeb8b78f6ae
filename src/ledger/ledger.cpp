#include "ledger/ledger.hpp"

#include "ledger/history.hpp"

namespace everyn {

unsigned Ledger::level_of_tiles() const {
  return tile_level(job.inputs.indices.size(), coverage.covered().count(), sharing_tiles());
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
