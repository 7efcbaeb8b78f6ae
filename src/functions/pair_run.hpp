// What all the threads of one check share.
#pragma once

#include "functions/evaluator.hpp"

namespace everyn {

/// After this many crashes and hangs a run stops, because each may have left damage behind.
inline constexpr std::size_t kMostIncidents = 20;

struct PairRun {
  PairRun(FunctionPair functions, std::optional<Seconds> hang_limit)
      : pair(std::move(functions)), watchdog(hang_limit) {}

  /// Null if the check has no condition.
  std::unique_ptr<Evaluator> condition_evaluator() {
    return pair.condition ? condition.make_evaluator() : nullptr;
  }

  const FunctionPair pair;
  Watchdog watchdog;
  Side reference{pair, pair.reference, "the reference", FloatModes::standard(), watchdog};
  Side candidate{pair, pair.candidate, "the candidate", pair.candidate_modes, watchdog};
  Side condition{pair, pair.condition ? *pair.condition : pair.reference, "the condition",
                 FloatModes::standard(), watchdog};

  /// The crashes and hangs so far. A replay takes them from here, and does not provoke them again.
  SharedRecord<Mismatch> incidents;
};

}  // namespace everyn
