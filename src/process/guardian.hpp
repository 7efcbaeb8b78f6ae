// After `kill -9`, no code of this process runs, and the programs that it started would live on.
// The guardian is a second process that only waits for this one to vanish, and then ends them.
#pragma once

#include <sys/types.h>

#include <atomic>

#include "os/files.hpp"

namespace everyn::process {

class Guardian {
 public:
  /// It also removes `scratch`. Throws RunError.
  explicit Guardian(const Path& scratch);
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;
  ~Guardian();

 private:
  FileDescriptor lifeline_;
  pid_t pid_ = 0;
};

/// A place in the list of process groups that guardians end. The list is in shared memory, so a
/// child can enter itself before it runs anything.
class GuardedGroup {
 public:
  /// Throws RunError.
  GuardedGroup();
  GuardedGroup(const GuardedGroup&) = delete;
  GuardedGroup& operator=(const GuardedGroup&) = delete;
  ~GuardedGroup() { *entry_ = 0; }

  /// Safe between fork and exec.
  void enter(pid_t group) const { *entry_ = group; }

 private:
  std::atomic<pid_t>* entry_ = nullptr;
};

}  // namespace everyn::process
