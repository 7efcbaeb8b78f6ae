// Other people's programs, with limits, in process groups that end with them.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "os/files.hpp"
#include "process/guardian.hpp"
#include "process/scratch.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn::process {

using Variables = std::map<std::string, std::string>;

struct Launch {
  Words command;
  Variables environment{};  ///< On top of this process's own.
  Path input = "/dev/null";
  Path output = "/dev/null";
  Path errors = "/dev/null";
  std::vector<int> inherited{};  ///< Descriptors that stay open in the child.
  std::optional<u64> memory_bytes{};
  std::optional<u64> file_bytes{};
};

struct Ending {
  int status = 0;
  int signal = 0;

  [[nodiscard]] bool clean() const { return status == 0 && signal == 0; }

  /// A shell's word that it found nothing to run.
  [[nodiscard]] bool not_runnable() const { return status == 126 || status == 127; }

  /// "exit status 1", "Segmentation fault".
  [[nodiscard]] std::string text() const;
};

class Child {
 public:
  /// A command that cannot be started ends with status 127, as in a shell. Throws RunError.
  explicit Child(const Launch& launch);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Kills it and all that it started.
  ~Child();

  [[nodiscard]] pid_t id() const { return pid_; }

  /// Nothing while it runs.
  [[nodiscard]] std::optional<Ending> ending() const;

  /// Whether a signal such as SIGSTOP has suspended it.
  [[nodiscard]] bool is_suspended() const;

  /// Whether it has read any of its input through descriptor 0.
  [[nodiscard]] bool has_read_input() const;

  /// The size of its heap, stack and other data.
  [[nodiscard]] u64 data_bytes() const;

  /// Nothing if `give_up`, which gets the time waited, says so first. Throws Abandoned after the
  /// process's deadline or a stop signal, which may have reached the child too and must not pass
  /// for its fault.
  std::optional<Ending> wait(const std::function<bool(Seconds)>& give_up) const;

 private:
  FileDescriptor input_;
  GuardedGroup group_;
  pid_t pid_;
};

struct Captured {
  std::optional<Ending> ending;  ///< Nothing if the time ran out.
  std::string output;
  std::string errors;  ///< The first 8 KiB.

  [[nodiscard]] bool clean() const { return ending && ending->clean(); }
};

/// Runs a command to its end, with its temporary files and up to 256 MiB of output in `folder`.
Captured capture(Launch launch, const ScratchFolder& folder, Seconds limit);

/// As a shell would find it, but absolute. Nothing if it is not a program.
std::optional<Path> find_program(const std::string& name);

inline std::vector<std::string> shell_command(const std::string& text) {
  return {"/bin/sh", "-c", text};
}

/// While one lives, processes that escape their group, as daemons do, fall to this process. They
/// are killed on destruction, so no Child may outlive it. If this process is killed instead, a
/// Guardian ends the groups and removes the folder.
class OrphanKeeper {
 public:
  explicit OrphanKeeper(const ScratchFolder& scratch);
  OrphanKeeper(const OrphanKeeper&) = delete;
  OrphanKeeper& operator=(const OrphanKeeper&) = delete;
  ~OrphanKeeper();

 private:
  Guardian guardian_;
  std::vector<pid_t> there_before_;
};

}  // namespace everyn::process
