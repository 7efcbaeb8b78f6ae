#include "os/exit.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "base/errors.hpp"
#include "os/console.hpp"

namespace everyn {
namespace {

// The C library's or a sanitizer's. It is looked up early, because a handler must not do that.
const auto next_exit = reinterpret_cast<void (*)(int)>(::dlsym(RTLD_NEXT, "_exit"));

std::atomic<unsigned> exit_watches{0};

// A child that a function has forked inherits the count, and may end as it likes.
std::atomic<pid_t> watched_process{0};

}  // namespace

void exit_at_once(int status) {
  if (next_exit != nullptr) next_exit(status);
  for (;;) ::syscall(SYS_exit_group, status);
}

ExitWatch::ExitWatch() {
  [[maybe_unused]] static const bool registered =
      std::atexit([] { notice("exit()"); }) == 0 &&
      std::at_quick_exit([] { notice("quick_exit()"); }) == 0;
  watched_process = ::getpid();
  ++exit_watches;
}

ExitWatch::~ExitWatch() { --exit_watches; }

void ExitWatch::notice(std::string_view call) {
  if (exit_watches == 0 || watched_process != ::getpid()) return;
  inform(fmt::format(
      "{} was called before the check had ended, perhaps on a thread that a function has started. "
      "There is no verdict; a ledger has all up to its last save",
      call));
  exit_at_once(static_cast<int>(ExitCode::error));
}

}  // namespace everyn
