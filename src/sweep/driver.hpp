// Runs a claim's workers on oneTBB. Each task takes one assignment from the queue, has a worker
// check it, records what was finished and starts the next tasks, so no thread ever waits for work.
// The thread that owns the driver does no checking. It stays free to save, to watch for signals and
// to serve other machines.
#pragma once

#include <exception>
#include <memory>

#include "base/clock.hpp"
#include "claim/claim.hpp"
#include "os/threads.hpp"

namespace everyn {

struct DriverOptions {
  unsigned threads = 1;  ///< For work on the CPU.
  std::size_t listed = kDefaultListed;

  /// After a mismatch, start nothing above it. Work below it ends, so it is the first in order.
  bool fail_fast = false;

  /// Sets how large a finished block may be. The driver fills in the job's size.
  TileScale scale{};
};

/// What the workers have produced since the owner last asked.
struct Harvest {
  Coverage finished;
  std::vector<std::string> remarks{};
};

class Driver {
 public:
  /// The workers wait for feed(). Throws RunError if not even one thread can start.
  Driver(std::shared_ptr<const Claim> claim, std::shared_ptr<const Inputs> inputs,
         DriverOptions options);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  /// Fewer than were asked for if the system, or the caller's tbb::global_control, allows no more.
  [[nodiscard]] unsigned threads() const;

  /// Adds work, to be done in this order.
  void feed(const std::vector<Range>& indices);

  /// No more will be fed: the workers end when the queue is empty.
  void close();

  /// How many indices wait for a worker.
  [[nodiscard]] Count queued() const;

  /// True once all workers have ended.
  bool wait(Seconds timeout);

  /// Lets the work in hand finish, and starts no more.
  void drain();

  /// Gives up the work in hand, and returns when no worker runs any more.
  void stop();

  /// The same for a process that is about to end: a worker that is stuck in a user's code is left
  /// behind. The process must then end without running destructors.
  void stop_or_leave_behind();

  Harvest harvest();

  /// What ended workers, and with them the run, in the order in which it happened.
  [[nodiscard]] std::vector<std::exception_ptr> errors() const;

  /// Whether a stop cut short the search for something that had already gone wrong.
  [[nodiscard]] bool left_in_doubt() const;

 private:
  class State;
  std::shared_ptr<State> state_;
  Thread host_;
};

/// All that a driver has produced, for a sweep that keeps no ledger.
struct SweepResult {
  Coverage finished;  ///< Merged into tiles.
  std::vector<std::string> remarks{};
  bool left_in_doubt = false;
  std::string given_up{};      ///< Why, if the claim ended the run.
  std::exception_ptr error{};  ///< The first, if a worker had one.

  void rethrow_error() const {
    if (error) std::rethrow_exception(error);
  }
};

/// Waits for a driver that has been fed and closed, in a job of `job_size` indices. If
/// `should_stop` says so first, stuck workers are left behind; otherwise all are joined.
SweepResult run_to_end(Driver& driver, Count job_size,
                       const std::function<bool()>& should_stop = {});

/// Runs the inputs to their end. Rethrows a worker's error.
Coverage sweep_inputs(std::shared_ptr<const Claim> claim, Inputs inputs, DriverOptions options);

}  // namespace everyn
