// The exit code is the verdict, so a user's code must not get to choose it by ending the process.
#pragma once

#include <string_view>

namespace everyn {

/// Ends the process with no clean-up. everyn's own code uses this, and never _exit().
[[noreturn]] void exit_at_once(int status);

/// While one exists, exit() and its like end the process with exit 4, on whichever thread they are
/// called. A Guard does more for its own thread, as it knows the input.
class ExitWatch {
 public:
  ExitWatch();
  ExitWatch(const ExitWatch&) = delete;
  ExitWatch& operator=(const ExitWatch&) = delete;
  ~ExitWatch();

  /// Returns only if none exists in this process. `call` is such as "exit()".
  static void notice(std::string_view call);
};

}  // namespace everyn
