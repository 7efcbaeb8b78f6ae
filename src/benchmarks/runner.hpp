// Runs the gate's commands one at a time, times them, and tells whose fault a failure is.
#pragma once

#include "benchmarks/comparison.hpp"
#include "os/deadline.hpp"
#include "process/child.hpp"

namespace everyn::benchmarks {

struct Contender {
  std::string command;
  bool is_new = false;
};

struct Run {
  process::Ending ending;
  Seconds wall_time{};
  Seconds cpu_time{};  ///< With that of all the processes that it waited for.
  std::string output{};
  std::string errors{};
  std::optional<Results> results{};  ///< If it printed any.

  /// A sweep that finds a mismatch exits 1, and a benchmark may too, but their results say so.
  [[nodiscard]] bool worked() const;
};

class Runner {
 public:
  explicit Runner(const Rules& rules) : rules_(rules) {}

  [[nodiscard]] const Path& folder() const { return folder_.path(); }

  /// Runs it under `wrapper`, and calls `meanwhile` about every 10 ms. Throws Abandoned when the
  /// time is up, and BadInput if it ends well and has printed broken results.
  [[nodiscard]] Run attempt(const Contender& contender, std::vector<std::string> wrapper,
                            const std::function<void()>& meanwhile) const;

  /// Runs it bare, and requires that it works. A failure of the baseline is BadInput.
  [[nodiscard]] Run run(const Contender& contender) const;

 private:
  process::ScratchFolder folder_;
  process::OrphanKeeper orphans_{folder_};
  const Rules& rules_;
};

/// Has `measure` fill in a comparison. A new command that breaks, or the end of the time, cuts that
/// short and shows in the result.
Comparison run_gate(Mode mode, const Rules& rules, const Deadline& deadline,
                    const std::function<void(const Runner&, Comparison&)>& measure);

}  // namespace everyn::benchmarks
