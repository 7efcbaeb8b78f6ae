// Keeps a user's function running in a process of its own, which is their own executable with
// host.c for its main(). So it has their C library, their start-up code and their floating-point
// modes, and shares nothing with another function. Inputs and results pass through shared memory,
// and one byte each way on a socket says when they are ready.
#pragma once

#include <memory>

#include "coverage/mismatch.hpp"
#include "os/loaded_code.hpp"
#include "process/child.hpp"

namespace everyn::toolchain {

/// How to start a user's code, and all the files that it is known to load.
struct Runnable {
  process::Launch launch;
  std::shared_ptr<LoadedCode> code;
  Path scratch;

  /// For one process, with its temporary files and its standard error in `folder`.
  [[nodiscard]] process::Launch launch_in(const Path& folder) const;

  /// Adds the files that such a process has listed in $EVERYN_LOADED, as an interpreter does.
  [[nodiscard]] std::optional<Path> note_listed_files(const Path& folder) const;
};

struct Death {
  MismatchKind kind = MismatchKind::crash;
  std::string detail;
  bool from_outside = false;  ///< A signal that code does not cause itself, such as SIGKILL.
};

/// How a process ended badly, with the line of `errors` that best names the cause.
Death death_of(const process::Ending& ending, const Path& errors);

class Host {
 public:
  /// Throws RunError.
  Host(Runnable runnable, std::size_t mailbox_bytes);

  /// The first start, which learns what the code loads. Returns the file that holds the function,
  /// unless that is the executable. Throws BadInput with the loader's message.
  static std::optional<Path> load(const Runnable& runnable, const Path& title);

  template <class Mailbox>
  [[nodiscard]] Mailbox& mailbox() const {
    return *reinterpret_cast<Mailbox*>(header_.get() + 1);
  }

  /// Has it serve the mailbox. A new process is started unless the last has answered. Throws
  /// RunError, and Abandoned at the deadline.
  void ring();
  void end() { child_.reset(); }

  /// Waits 10 ms at most for it to answer or end. It allocates nothing, so a Guard may jump out.
  [[nodiscard]] bool is_done() const;

  /// After is_done(): nothing if it has answered. Throws Abandoned at the deadline.
  std::optional<Death> finish();

  /// Null if there is none that waits to be rung, or runs.
  [[nodiscard]] const process::Child* child() const { return child_.get(); }

 private:
  struct Header {
    u64 function;
    u64 libraries;  ///< Changes when it loads another.
    std::array<char, 240> thrown;
  };

  std::optional<Death> start();
  std::optional<Death> await_byte();
  [[nodiscard]] std::optional<Path> note_loaded_files();

  Runnable runnable_;
  process::ScratchFolder folder_;
  Path errors_ = folder_.path() / "errors";
  std::size_t bytes_;
  FileDescriptor memory_;
  std::shared_ptr<Header> header_;
  FileDescriptor bell_;
  std::unique_ptr<process::Child> child_;
  bool serving_ = false;
  u64 libraries_ = 0;
};

}  // namespace everyn::toolchain
