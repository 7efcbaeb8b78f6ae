#include "process/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "base/errors.hpp"
#include "os/deadline.hpp"
#include "os/environment.hpp"

namespace everyn::process {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    if (!added.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

FileDescriptor open_stream(const Path& path, int flags) {
  FileDescriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file) throw RunError("cannot open {}: {}", path.string(), system_error_text());
  return file;
}

void lower_limit(int resource, std::optional<u64> value) {
  rlimit limit{};
  if (!value || ::getrlimit(resource, &limit) != 0) return;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, *value);
  ::setrlimit(resource, &limit);
}

// Between fork and exec in a threaded process nothing may allocate or lock.
[[noreturn]] void become(const Launch& launch, const std::array<int, 3>& streams,
                         char* const* arguments, char* const* environment, pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(127);
  for (int fd = 0; const int stream : streams) ::dup2(stream, fd++);
  for (const int fd : launch.inherited) ::fcntl(fd, F_SETFD, 0);
  // Not RLIMIT_AS: Java, Go and Node reserve far more address space than they use.
  lower_limit(RLIMIT_DATA, launch.memory_bytes);
  lower_limit(RLIMIT_FSIZE, launch.file_bytes);
  lower_limit(RLIMIT_CORE, 0);
  ::execvpe(arguments[0], arguments, environment);
  ::_exit(127);
}

// Where SIGCHLD is ignored, as some schedulers and daemons leave it, the kernel reaps children
// itself and their endings are lost.
void hear_of_endings() {
  struct sigaction action{};
  if (::sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
    std::signal(SIGCHLD, SIG_DFL);
}

pid_t start(const Launch& launch, const FileDescriptor& input, const GuardedGroup& group) {
  hear_of_endings();
  std::vector<std::string> command = launch.command;
  std::vector<std::string> environment = environment_with(launch.environment);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  constexpr int kFresh = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  const FileDescriptor output = open_stream(launch.output, kFresh);
  const FileDescriptor errors = open_stream(launch.errors, kFresh);
  const pid_t parent = ::getpid();
  const pid_t pid = ::fork();
  if (pid < 0) throw RunError("cannot start {}: {}", command.front(), system_error_text());
  if (pid == 0) {
    ::setpgid(0, 0);
    group.enter(::getpid());
    become(launch, {input.get(), output.get(), errors.get()}, arguments.data(), variables.data(),
           parent);
  }
  ::setpgid(pid, pid);  // here too, so that the group exists whichever of the two runs first
  return pid;
}

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    std::ifstream list(task.path() / "children");
    for (pid_t pid = 0; list >> pid;) children.push_back(pid);
  }
  return children;
}

}  // namespace

std::string Ending::text() const {
  return signal != 0 ? ::strsignal(signal) : fmt::format("exit status {}", status);
}

Child::Child(const Launch& launch)
    : input_(open_stream(launch.input, O_RDONLY)), pid_(start(launch, input_, group_)) {}

// The two processes share the file's position.
bool Child::has_read_input() const { return ::lseek(input_.get(), 0, SEEK_CUR) > 0; }

u64 Child::data_bytes() const {
  std::ifstream sizes(fmt::format("/proc/{}/statm", pid_));
  u64 pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> pages;
  return pages * static_cast<u64>(::sysconf(_SC_PAGESIZE));
}

// The child is reaped only here. Until then its number, which is its group's, cannot be reused.
Child::~Child() {
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
  while (::waitpid(-pid_, nullptr, 0) > 0) {
  }
}

std::optional<Ending> Child::ending() const {
  siginfo_t info{};
  if (::waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
    throw RunError("cannot wait for a child process: {}", system_error_text());
  }
  if (info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? Ending{.status = info.si_status}
                                    : Ending{.signal = info.si_status};
}

bool Child::is_suspended() const {
  siginfo_t info{};
  return ::waitid(P_PID, static_cast<id_t>(pid_), &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
         info.si_pid != 0;
}

std::optional<Ending> Child::wait(const std::function<bool(Seconds)>& give_up) const {
  for (const Stopwatch watch;; std::this_thread::sleep_for(
           std::clamp(watch.elapsed() / 32, Seconds(1e-4), Seconds(0.01)))) {
    const auto end = ending();
    poll_deadline();
    if (end || give_up(watch.elapsed())) return end;
  }
}

Captured capture(Launch launch, const ScratchFolder& folder, Seconds limit) {
  constexpr std::size_t kMaxOutput = std::size_t{256} << 20U;
  launch.environment["TMPDIR"] = folder.path();
  launch.output = folder.path() / "captured-output";
  launch.errors = folder.path() / "captured-errors";
  const auto ending = Child(launch).wait([&](Seconds waited) {
    return waited > limit || size_of_file(launch.output) + size_of_file(launch.errors) > kMaxOutput;
  });
  return {ending, file_head(launch.output, kMaxOutput), file_head(launch.errors, 8192)};
}

std::optional<Path> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const Path folder : is_path ? Words{"."} : words_of(environment_variable("PATH"), ":")) {
    const Path path = folder / name;
    if (std::error_code ignored;
        std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0) {
      return std::filesystem::canonical(path);
    }
  }
  return std::nullopt;
}

OrphanKeeper::OrphanKeeper(const ScratchFolder& scratch)
    : guardian_(scratch.path()), there_before_(own_children()) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

OrphanKeeper::~OrphanKeeper() {
  // Killing one orphan may hand over its own children.
  for (bool found = true; found;) {
    found = false;
    for (const pid_t pid : own_children()) {
      if (std::ranges::count(there_before_, pid) > 0 || ::kill(pid, SIGKILL) != 0) continue;
      found |= ::waitpid(pid, nullptr, 0) == pid;
    }
  }
}

}  // namespace everyn::process
