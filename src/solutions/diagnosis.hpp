// Finds out why a batch went wrong, by running parts of it again in new processes. An N is blamed
// only when the other causes are ruled out: the size of the batch, and plain slowness.
#pragma once

#include <variant>

#include "solutions/timed_runner.hpp"

namespace everyn::solutions {

/// Starts the detail of a fault that does not show on its N alone.
inline constexpr std::string_view kOnlyInBatch = "only in a batch";

/// Starts the detail of a fault that a function showed only in a process that it had used.
inline constexpr std::string_view kOnlyAfterCalls = "only after other calls";

/// The value at this place in the batch is at fault.
struct Blamed {
  std::size_t place = 0;
  Mismatch mismatch;
};

/// It fails only with more games than the puzzle allows.
struct TooManyGames {
  std::size_t games = 0;
  std::string symptom;
};

/// Nothing goes wrong when it is given time.
struct NoFault {};

using Diagnosis = std::variant<NoFault, Blamed, TooManyGames>;

class Diagnoser {
 public:
  Diagnoser(TimedRunner& runner, const Solution& solution, const StopToken& stop)
      : runner_(runner), solution_(solution), stop_(stop) {}

  /// What is wrong with N on its own, if anything.
  std::optional<Mismatch> alone(u64 n);

  /// N = 1 comes first in any ascending order, but some faults show only with others around it.
  std::optional<Mismatch> one_among_others();

  Diagnosis of_failure(const Batch& batch, const RunFailure& failure);

  /// For a wrong answer at `place`, whose N is right on its own.
  Diagnosis of_wrong_answer(const Batch& batch, std::size_t place);

 private:
  /// For a batch that goes wrong from `place` on, and no longer does without its last value.
  Diagnosis of_end_of(const Batch& batch, std::size_t place);
  std::optional<Mismatch> fault_in(const Batch& batch, std::size_t from = 0);

  TimedRunner& runner_;
  const Solution& solution_;
  const StopToken& stop_;
};

}  // namespace everyn::solutions
