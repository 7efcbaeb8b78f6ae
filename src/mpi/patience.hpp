// How long ranks wait for each other. All the limits follow from one, which the user may set. They
// are measured by an AwakeClock.
#pragma once

#include <algorithm>

#include "base/clock.hpp"

namespace everyn::mpi {

struct Patience {
  /// After so long a silence a rank's work goes to the others. To be wrong costs only a lease.
  Seconds silence{60};

  /// A rank speaks at least this often.
  [[nodiscard]] Seconds heartbeat() const { return std::min(Seconds(1), silence / 4); }

  /// For the ranks' last results, which delay the last save.
  [[nodiscard]] Seconds last_results() const { return std::min(Seconds(5), silence); }

  /// For rank 0, or for MPI itself. To give up ends the run, so this is much longer.
  [[nodiscard]] Seconds giving_up() const { return 10 * silence; }

  /// The same once a stop signal has come. It still leaves rank 0 the time to save.
  [[nodiscard]] Seconds giving_up_after_a_signal() const { return 3 * silence; }
};

}  // namespace everyn::mpi
