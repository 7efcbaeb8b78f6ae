// The boundary between the driver, which knows no game, and a claim, which knows no thread or
// queue. The driver hands a worker some indices, and the worker returns what it finished of them.
#pragma once

#include <functional>
#include <memory>

#include "base/clock.hpp"
#include "base/errors.hpp"
#include "base/stop.hpp"
#include "claim/function_request.hpp"
#include "coverage/coverage.hpp"
#include "inputs/inputs.hpp"

namespace everyn {

/// How many indices a worker would like next. It gets fewer than `most` near the end of a job, so
/// that all workers finish together, but fewer than `least` only if no more are to be had.
struct WorkSize {
  Count least = 1;
  Count most = 1;
};

struct Assignment {
  Range indices;
  unsigned tile_level = 0;  ///< No finished block may be larger.
};

struct WorkDone {
  /// Any part of the assignment. The rest goes back into the queue.
  Coverage finished;

  /// What the report should say beside its verdict, such as a limit that was worked around.
  std::vector<std::string> remarks{};

  /// A stop cut short the search for something that had already gone wrong.
  bool left_in_doubt = false;
};

/// One thread uses it at a time.
class Worker {
 public:
  virtual ~Worker() = default;

  [[nodiscard]] virtual WorkSize wanted() const = 0;

  /// Adds to `done` as it goes, so that finished work is kept even if it then throws. It may throw
  /// Abandoned once `stop` is requested.
  virtual void work(const Assignment& assignment, WorkDone& done, const StopToken& stop) = 0;
};

class Claim {
 public:
  explicit Claim(ClaimInfo info) : info_(std::move(info)) {}
  virtual ~Claim() = default;

  [[nodiscard]] const ClaimInfo& info() const { return info_; }

  /// The claim and the inputs outlive the worker.
  [[nodiscard]] virtual std::unique_ptr<Worker> worker(const Inputs& inputs) const = 0;

  /// How many devices, such as GPUs, share the work. Each is fed by a thread of its own.
  [[nodiscard]] virtual unsigned devices() const { return 0; }
  [[nodiscard]] virtual bool uses_cpu() const { return true; }
  [[nodiscard]] virtual std::unique_ptr<Worker> device_worker(const Inputs& inputs,
                                                              unsigned /*device*/) const {
    return worker(inputs);
  }

  /// The threads of a sweep that may use so many on the CPU.
  [[nodiscard]] unsigned threads_with(unsigned on_cpu) const {
    return devices() + (uses_cpu() ? on_cpu : 0);
  }

  /// A few milliseconds of known answers. Throws AuditFailure.
  virtual void self_check() const {}

  [[nodiscard]] virtual std::string kernel() const { return "scalar"; }

  /// For a user's code: all that has been loaded so far, which may be more than info() has.
  [[nodiscard]] virtual std::vector<CodeFile> loaded_code() const { return {}; }

 private:
  ClaimInfo info_;
};

struct ClaimRequest {
  std::string name{};  ///< Empty for the program's default.
  Parameters parameters{};
  Candidate candidate{};
  std::string kernel = "auto";
  std::optional<Seconds> hang_limit{};   ///< For one call of a function in this process.
  std::optional<std::string> devices{};  ///< --device, as typed.
  InputKind inputs = InputKind::range;   ///< Those that it is to be swept on.
  FunctionRequest functions{};
};

/// Throws BadInput.
using ClaimFactory = std::function<std::shared_ptr<const Claim>(const ClaimRequest&)>;

}  // namespace everyn
