// A command ends early for two reasons: a signal, or its time limit. Both apply to the whole
// process, so that slow preparation, such as compiling a solution, can be cut short too.
#pragma once

#include <optional>
#include <string>

#include "base/clock.hpp"

namespace everyn {

/// Catches the stop signals, and holds the process to a time limit that counts from construction.
/// A process has one at a time.
class Deadline {
 public:
  explicit Deadline(std::optional<Seconds> limit);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();

  /// "SIGINT" or "the time limit of 8 h 00 min", once it has come.
  [[nodiscard]] std::optional<std::string> reached() const;

  [[nodiscard]] Seconds elapsed() const { return watch_.elapsed(); }
  [[nodiscard]] Seconds left() const { return limit_ ? *limit_ - elapsed() : Seconds::max(); }

 private:
  Stopwatch watch_;
  std::optional<Seconds> limit_;
};

/// Whether a stop signal has come or the process's deadline has passed.
bool deadline_has_come();

/// Throws Abandoned once it has.
void poll_deadline();

}  // namespace everyn
