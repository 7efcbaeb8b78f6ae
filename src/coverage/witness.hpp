// A mismatch is a witness against the claim: one N, which any host can replay at once. It outlives
// the trust in the host that saw it. Only other hosts that have run that very N can retire it.
#pragma once

#include "coverage/coverage.hpp"
#include "coverage/vote.hpp"

namespace everyn {

struct Witness {
  /// Null if all that is known is that a tile has a mismatch somewhere.
  const Mismatch* mismatch = nullptr;

  /// Its index, or those of that tile. The first side has seen it, and the second has not.
  Vote vote;

  Tiles denying{};  ///< All that have some of those indices, and have no room for it.

  [[nodiscard]] const Voters& seen() const { return vote.sides.front(); }
  [[nodiscard]] const Voters& denied() const { return vote.sides.back(); }
  [[nodiscard]] HostSet seen_by() const { return Vote{vote.indices, {seen()}}.hosts(); }
};

/// Ascending. Every mismatch of every tile is within one. `tiles` are the coverage's, in order.
std::vector<Witness> witnesses_of(const Coverage& coverage, const Tiles& tiles);

}  // namespace everyn
