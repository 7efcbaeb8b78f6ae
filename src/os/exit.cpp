#include "os/exit.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/errors.hpp"
#include "os/console.hpp"
#include "os/files.hpp"

namespace everyn {
namespace {

std::atomic<bool> clean_up_forbidden{false};

// The C library's or a sanitizer's. It is looked up early, because a handler must not do that.
const auto next_exit = reinterpret_cast<void (*)(int)>(::dlsym(RTLD_NEXT, "_exit"));

std::atomic<unsigned> exit_watches{0};

// A child that a function has forked inherits the count, and may end as it likes.
std::atomic<pid_t> watched_process{0};

// In memory that the supervisor shares, if there is one.
std::atomic<bool>* is_unfinished = nullptr;

void explain_early_exit(std::string_view cause) {
  inform(fmt::format("{}. There is no verdict; a ledger has all up to its last save", cause));
}

[[noreturn]] void supervise(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (const int signal = ::sigwaitinfo(&signals, nullptr); signal > 0 && signal != SIGCHLD)
      ::kill(child, signal);
  }
  if (WIFSIGNALED(status)) {
    // It ends by the same signal, but must not write over the child's core file.
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    std::signal(WTERMSIG(status), SIG_DFL);
    ::raise(WTERMSIG(status));
    ::sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  }
  constexpr auto kError = static_cast<int>(ExitCode::error);
  if (!*is_unfinished) exit_at_once(WEXITSTATUS(status));
  if (WEXITSTATUS(status) != kError)
    explain_early_exit("a function ended the process, or replaced it, before the check had ended");
  exit_at_once(kError);
}

}  // namespace

void exit_at_once(int status) {
  if (next_exit != nullptr) next_exit(status);
  for (;;) ::syscall(SYS_exit_group, status);
}

void forbid_clean_up() { clean_up_forbidden = true; }
bool is_clean_up_forbidden() { return clean_up_forbidden; }

void exit_when_out_of_memory() {
  std::set_new_handler([] {
    print_error("everyn: out of memory\n");
    exit_at_once(static_cast<int>(ExitCode::error));
  });
}

ExitWatch::ExitWatch() {
  [[maybe_unused]] static const bool registered =
      std::atexit([] { notice("exit()"); }) == 0 &&
      std::at_quick_exit([] { notice("quick_exit()"); }) == 0;
  watched_process = ::getpid();
  ++exit_watches;
  if (is_unfinished != nullptr) *is_unfinished = true;
}

ExitWatch::~ExitWatch() {
  if (--exit_watches == 0 && is_unfinished != nullptr) *is_unfinished = false;
}

void ExitWatch::notice(std::string_view call) {
  if (exit_watches == 0 || watched_process != ::getpid()) return;
  explain_early_exit(fmt::format(
      "{} was called before the check had ended, perhaps on a thread that a function has started",
      call));
  exit_at_once(static_cast<int>(ExitCode::error));
}

void continue_under_supervisor() {
  const std::string status = read_file("/proc/self/status", kReadBufferSize);
  const auto has = [&](const char* line) { return status.find(line) != std::string::npos; };
  if (is_unfinished != nullptr || !has("\nThreads:\t1\n") || !has("\nTracerPid:\t0\n")) return;
  // NOLINTNEXTLINE(misc-const-correctness): the flag is built in it
  void* const shared = ::mmap(nullptr, sizeof *is_unfinished, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw RunError("cannot share memory: {}", system_error_text());
  is_unfinished = new (shared) std::atomic<bool>(false);

  sigset_t signals;
  sigset_t before;
  sigfillset(&signals);
  for (const int stop : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, stop);
  ::sigprocmask(SIG_BLOCK, &signals, &before);
  const struct sigaction by_default{};
  struct sigaction on_child{};
  ::sigaction(SIGCHLD, &by_default, &on_child);
  const pid_t supervisor = ::getpid();
  const pid_t child = ::fork();
  if (child > 0) supervise(child, signals);
  ::sigaction(SIGCHLD, &on_child, nullptr);
  ::sigprocmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) throw RunError("cannot start a process: {}", system_error_text());
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != supervisor) ::raise(SIGKILL);
}

}  // namespace everyn
