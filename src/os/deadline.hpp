#pragma once

#include <fmt/format.h>

#include "text/duration.hpp"
#include "os/signals.hpp"

namespace everyn {

/// The two reasons to end early: a signal, and a time limit that counts from construction.
class Deadline {
 public:
  explicit Deadline(std::optional<Seconds> limit) : limit_(limit) { catch_stop_signals(); }

  /// "SIGINT" or "the time limit of 8 h 00 min", once it has come.
  [[nodiscard]] std::optional<std::string> reached() const {
    if (auto signal = stop_signal()) return signal;
    if (limit_ && elapsed() >= *limit_)
      return fmt::format("the time limit of {}", duration_text(*limit_));
    return std::nullopt;
  }

  [[nodiscard]] Seconds elapsed() const { return watch_.elapsed(); }
  [[nodiscard]] Seconds left() const { return limit_ ? *limit_ - elapsed() : Seconds::max(); }

 private:
  Stopwatch watch_;
  std::optional<Seconds> limit_;
};

}  // namespace everyn
