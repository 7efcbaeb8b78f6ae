// The ways a command can end, and the exceptions that lead to them.
#pragma once

#include <fmt/format.h>
#include <sched.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace everyn {

enum class ExitCode : std::uint8_t {
  holds = 0,
  fails = 1,
  bad_input = 2,
  incomplete = 3,
  error = 4
};

/// The user can mend this. The message names the value and the mend.
class BadInput : public std::runtime_error {
 public:
  template <class... Args>
  explicit BadInput(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The run cannot be trusted or cannot be saved.
class RunError : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A check of the results themselves failed, so the machine or the code cannot be trusted. Unlike
/// other errors, it is written into the ledger and stays in every later report.
class AuditFailure : public RunError {
 public:
  using RunError::RunError;

  /// The core that did the work in doubt: that which throws, unless the thrower knows better.
  std::optional<unsigned> core = static_cast<unsigned>(::sched_getcpu());

  std::string device{};  ///< If one did that work, and no core.
};

/// A user's code was killed by a signal that it does not cause itself, as when memory runs out.
/// That is a fault of the host, and says nothing against the code.
class OutsideKill : public AuditFailure {
 public:
  using AuditFailure::AuditFailure;
};

}  // namespace everyn
