// What it takes to start threads that can run a user's code: enough stack, and room to exist.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace everyn {

/// The stack that `ulimit -s` gives the main thread, so that code which runs there runs on any
/// thread. It is 256 MiB if there is no limit, and never more than 1 GiB.
std::size_t wanted_stack_bytes();

/// How many of `wanted` threads the limits on memory and processes let this process start, found
/// by starting them. oneTBB aborts the process when a thread fails to start.
unsigned startable_threads(unsigned wanted);

/// A thread with wanted_stack_bytes() of stack, which std::thread cannot ask for.
class Thread {
 public:
  /// `body` must not throw. Throws RunError if the thread cannot start.
  explicit Thread(std::function<void()> body);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() { join(); }

  void join();

  /// Lets it run on without this object.
  void detach();

 private:
  struct Ending;

  std::shared_ptr<Ending> ending_;
  pthread_t handle_{};
  bool joinable_ = true;
};

/// For a thread whose own data is broken, so that destroying it could hang. If it is a Thread, it
/// sleeps for ever after its body, and join() waits only for the body.
void mark_thread_as_broken();
bool is_thread_broken();

/// Runs `body`, which must not throw, on this thread if its stack is large enough, and else on a
/// new one. Threads that oneTBB started for someone else keep their small stacks.
void run_with_full_stack(const std::function<void()>& body);

}  // namespace everyn
