#include "process/guardian.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <new>

#include "base/errors.hpp"

namespace everyn::process {
namespace {

// 0 is a free place, and kReserved one whose child has not started yet.
using GroupList = std::array<std::atomic<pid_t>, 16384>;
constexpr pid_t kReserved = -1;

GroupList& group_list() {
  static GroupList* const list = [] {
    // NOLINTNEXTLINE(misc-const-correctness): the list is built in it
    void* const memory = ::mmap(nullptr, sizeof(GroupList), PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw RunError("cannot share memory: {}", system_error_text());
    return new (memory) GroupList;
  }();
  return *list;
}

// Whoever reads this process's output would otherwise wait for the guardian too.
void close_all_but_standard_input() {
#ifdef SYS_close_range
  if (::syscall(SYS_close_range, 1U, ~0U, 0U) == 0) return;
#endif
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  for (int fd = 1; std::cmp_less(fd, std::min<rlim_t>(limit.rlim_cur, 65536)); ++fd) ::close(fd);
}

// After a fork in a threaded process nothing may allocate or lock.
[[noreturn]] void stand_guard(int lifeline, const GroupList& groups, const char* scratch) {
  ::setsid();  // a signal to everyn's whole group must not end it first
  ::dup2(lifeline, STDIN_FILENO);
  close_all_but_standard_input();
  char byte = 0;
  TEMP_FAILURE_RETRY(::read(STDIN_FILENO, &byte, 1));
  for (const std::atomic<pid_t>& entry : groups) {
    if (const pid_t group = entry; group > 0) ::kill(-group, SIGKILL);
  }
  ::execlp("rm", "rm", "-rf", "--", scratch, nullptr);
  ::_exit(0);
}

}  // namespace

Guardian::Guardian(const Path& scratch) {
  const GroupList& groups = group_list();
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0)
    throw RunError("cannot make a pipe: {}", system_error_text());
  const FileDescriptor far_end(ends[0]);
  lifeline_ = FileDescriptor(ends[1]);
  pid_ = ::fork();
  if (pid_ < 0) throw RunError("cannot start a process: {}", system_error_text());
  if (pid_ == 0) stand_guard(far_end.get(), groups, scratch.c_str());
}

Guardian::~Guardian() {
  ::kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
}

GuardedGroup::GuardedGroup() {
  for (std::atomic<pid_t>& entry : group_list()) {
    if (pid_t free = 0; entry.compare_exchange_strong(free, kReserved)) {
      entry_ = &entry;
      return;
    }
  }
  throw RunError("too many child processes at once; use fewer threads");
}

}  // namespace everyn::process
