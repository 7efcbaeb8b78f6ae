#include "ledger/ledger.hpp"

#include "ledger/history.hpp"

namespace everyn {

unsigned Ledger::level_of_tiles() const {
  return tile_level(job.inputs.indices.size(), coverage.covered().count(), sharing_tiles());
}

void Ledger::consolidate() { coverage.consolidate(level_of_tiles(), run_twice(legs)); }

}  // namespace everyn
