// oneTBB workers that take blocks from one ascending queue. The thread that owns the driver stays
// free to save, to watch signals and to serve other machines.
#pragma once

#include <exception>
#include <memory>
#include <thread>

#include "model/claim.hpp"
#include "model/coverage.hpp"
#include "model/inputs.hpp"

namespace everyn {

struct DriverOptions {
  unsigned threads = 1;
  std::size_t listed = kDefaultListed;

  /// After a mismatch, start nothing above it. Work below it ends, so it is the first in order.
  bool fail_fast = false;

  /// Off only in the benchmark that measures what the audit costs.
  bool audit = true;
};

class Driver {
 public:
  /// Starts the workers, which wait for feed().
  Driver(std::shared_ptr<const Claim> claim, std::shared_ptr<const Inputs> inputs,
         DriverOptions options);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  void feed(const RangeSet& indices);

  /// No more will be fed: the workers end when the queue is empty.
  void close();

  /// Takes about `wanted` indices off the queue for another machine.
  std::optional<Range> lend(Count wanted);
  [[nodiscard]] Count queued() const;

  /// True once all workers have ended.
  bool wait(Seconds timeout);

  /// Abandons the blocks in hand. A worker stuck in a user's code is left behind.
  void stop();

  /// The blocks finished since the last call.
  Coverage harvest();

  /// What ended a worker, and with it the run.
  [[nodiscard]] std::exception_ptr error() const;

  /// Whether any driver left a worker behind. The process must then end without running
  /// destructors.
  static bool left_workers_behind();

 private:
  class State;
  std::shared_ptr<State> state_;
  std::thread host_;
};

/// Runs the inputs to their end, or until the time is up. Rethrows a worker's error.
Coverage sweep_inputs(std::shared_ptr<const Claim> claim, Inputs inputs, DriverOptions options,
                      const std::function<bool()>& should_stop = {});

}  // namespace everyn
