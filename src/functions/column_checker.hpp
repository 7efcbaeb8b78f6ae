// Checks a user's functions a column at a time. This way serves every kind of check, and pins each
// exception, crash and hang to its input.
#pragma once

#include "claim/checker.hpp"
#include "functions/evaluator.hpp"
#include "functions/measure.hpp"

namespace everyn {

/// After this many crashes and hangs a run stops, because each may have left damage behind.
inline constexpr std::size_t kMostIncidents = 20;

/// What all the workers of one check share.
struct PairRun {
  PairRun(FunctionPair functions, std::optional<Seconds> hang_limit);

  const FunctionPair pair;
  Watchdog watchdog;
  Side reference;
  Side candidate;

  /// The crashes and hangs so far. A replay takes them from here, and does not provoke them again.
  SharedRecord<Mismatch> incidents;
};

/// One with Method::plain only replays, so it leaves it to the other to record incidents.
std::unique_ptr<Checker> make_column_checker(PairRun& run, Method method);

}  // namespace everyn
