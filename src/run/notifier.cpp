#include "run/notifier.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "os/console.hpp"
#include "os/files.hpp"
#include "report/json_report.hpp"
#include "text/duration.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

constexpr Seconds kNotifyPatience{10};

// In a process group of its own, so that it can be ended with all that it has started.
pid_t start_shell(const std::string& command, Event event, const FileDescriptor& input,
                  const FileDescriptor& output) {
  Words words{"env", fmt::format("EVERYN_EVENT={}", name_of(event)), "/bin/sh", "-c", command};
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.get(), STDERR_FILENO);
  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  errno = posix_spawn(&child, "/usr/bin/env", &files, &attributes, pointers.data(), environ);
  const std::string error = errno != 0 ? system_error_text() : "";
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (!error.empty()) throw RunError("cannot start: {}", error);
  return child;
}

void run_notify_command(const std::string& command, Event event, const std::string& report) {
  const FileDescriptor output = file_holding("");
  const pid_t child = start_shell(command, event, file_holding(report), output);
  int status = 0;
  for (const Stopwatch watch; ::waitpid(child, &status, WNOHANG) == 0;) {
    std::this_thread::sleep_for(Seconds(0.01));
    if (watch.elapsed() < kNotifyPatience) continue;
    ::kill(-child, SIGKILL);
    ::waitpid(child, &status, 0);
    throw RunError("was ended after {}", duration_text(kNotifyPatience));
  }
  if (status == 0) return;
  std::string said(300, '\0');
  said.resize(static_cast<std::size_t>(
      std::max<ssize_t>(::pread(output.get(), said.data(), said.size(), 0), 0)));
  throw RunError("failed{}{}", said.empty() ? "" : ": ", printable(trimmed(said)));
}

}  // namespace

std::vector<Event> troubles_in(const Summary& summary) {
  std::vector<Event> events;
  if (summary.failures.count > 0) events.push_back(Event::mismatch);
  const auto* const sweep = std::get_if<SweepEvidence>(&summary.evidence);
  if (!summary.error.empty() ||
      (sweep != nullptr && !(sweep->history.faults.empty() && sweep->history.disputes.empty()))) {
    events.push_back(Event::fault);
  }
  return events;
}

void Notifier::tell(Event event, const Summary& summary) {
  if (!command_ || !told_.insert(event).second) return;
  try {
    last_ = std::async(
        std::launch::async,
        [command = *command_, event, report = json_report(summary), before = std::move(last_)] {
          if (before.valid()) before.wait();
          try {
            run_notify_command(command, event, report);
          } catch (const RunError& error) {
            warn(fmt::format("for the event '{}', the --notify command {}", name_of(event),
                             error.what()));
          }
        });
  } catch (const std::system_error& error) {
    warn(fmt::format("cannot run the --notify command: {}", error.what()));
  }
}

}  // namespace everyn
