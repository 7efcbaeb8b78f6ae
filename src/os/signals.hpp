// Signals that ask for an orderly stop.
#pragma once

#include <optional>
#include <string>

namespace everyn {

/// From now on SIGINT, SIGTERM, SIGHUP, SIGUSR1 and SIGXCPU only set a flag. One that was ignored
/// at the start stays ignored, so that nohup works.
void catch_stop_signals();

/// The name of the one that came, if any.
std::optional<std::string> stop_signal();

/// A closed pipe or a limit on file size then fails a write and does not kill the process.
void survive_failed_writes();

}  // namespace everyn
