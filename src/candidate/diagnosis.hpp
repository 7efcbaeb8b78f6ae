// Finds out why a batch went wrong, by running parts of it again in new processes. An N is blamed
// only when the other causes are ruled out: the size of the batch, and plain slowness.
#pragma once

#include <variant>

#include "candidate/timed_runner.hpp"

namespace everyn::candidate {

/// Starts the detail of a fault that does not show on its N alone.
inline constexpr std::string_view kOnlyInBatch = "only in a batch";

/// Starts the detail of a fault that a function showed only in a process that it had used.
inline constexpr std::string_view kOnlyAfterCalls = "only after other calls";

/// The value at this place in the batch is at fault.
struct Blamed {
  std::size_t place = 0;
  Mismatch mismatch;
};

/// Any batch this large fails, which the puzzle's limit on the count of games allows.
struct TooManyGames {
  std::size_t games = 0;
  std::string symptom;
};

/// Nothing goes wrong when it is given time.
struct NoFault {};

using Diagnosis = std::variant<NoFault, Blamed, TooManyGames>;

class Diagnoser {
 public:
  Diagnoser(TimedRunner& runner, const Solution& solution, const Experience& experience,
            const StopToken& stop)
      : runner_(runner), solution_(solution), experience_(experience), stop_(stop) {}

  /// What is wrong with N on its own, if anything.
  std::optional<Mismatch> alone(u64 n);

  /// N = 1 comes first in any ascending order, but some faults show only with others around it.
  std::optional<Mismatch> one_among_others();

  Diagnosis of_breakdown(const Batch& batch, const Breakdown& breakdown);

  /// For a batch that goes wrong at its last value, which is right on its own.
  Diagnosis of_last_in_batch(const Batch& batch);

 private:
  TimedRunner& runner_;
  const Solution& solution_;
  const Experience& experience_;
  const StopToken& stop_;
};

}  // namespace everyn::candidate
