// The exit code is the verdict, so a user's code must not get to choose it by ending the process.
#pragma once

#include <string_view>

namespace everyn {

/// Ends the process with no clean-up. everyn's own code uses this, and never _exit().
[[noreturn]] void exit_at_once(int status);

/// Says that the process must end with exit_at_once(), as a thread that cannot be stopped may still
/// use what the destructors would free.
void forbid_clean_up();
bool is_clean_up_forbidden();

/// From now on, an allocation that fails ends the process with exit 4. This is for commands that
/// parse large JSON and have nothing to save: freeing a document allocates, so unwinding would
/// abort.
void exit_when_out_of_memory();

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

/// No code of this process can notice an exec or a raw exit. So the program goes on in a child
/// process, and this one only passes on its signals and its exit status, which is 4 if it ends
/// under an ExitWatch. It does nothing if the process has threads, which a child would lack, or a
/// debugger.
void continue_under_supervisor();

}  // namespace everyn
