// Signals that ask for an orderly stop.
#pragma once

#include <array>
#include <csignal>
#include <optional>
#include <string>

namespace everyn {

/// From now on SIGINT, SIGTERM, SIGHUP, SIGUSR1 and SIGXCPU only set a flag. One that was ignored
/// at the start stays ignored, so that nohup works.
void catch_stop_signals();

/// For a library that installs handlers of its own at any time. This thread, and all that it starts
/// from now on, then leave those signals pending, where stop_signal() finds them. It does nothing
/// unless they are being caught.
void block_stop_signals();

/// The handlers that the standard signals have now.
class SavedHandlers {
 public:
  SavedHandlers();
  void restore() const;

 private:
  std::array<struct sigaction, 32> actions_{};
};

/// The name of the one that came, if any.
std::optional<std::string> stop_signal();

/// A closed pipe or a limit on file size then fails a write and does not kill the process.
void survive_failed_writes();

}  // namespace everyn
