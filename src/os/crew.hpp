// Threads that do one job after another together. They last from job to job, because a process
// that a thread has started dies with that thread.
#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>

#include "os/threads.hpp"

namespace everyn {

class Crew {
 public:
  /// The caller's thread is one of them. There are fewer if the process may not start so many.
  explicit Crew(unsigned wanted);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { dismiss(); }

  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(threads_.size()) + 1; }

  /// Calls `job` once on each, with its number. Throws what the first of them has thrown.
  void run(const std::function<void(unsigned member)>& job);

 private:
  void serve(unsigned member);
  void take_part(unsigned member);
  void dismiss();

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void(unsigned)>* job_ = nullptr;  // null once they are dismissed
  unsigned long jobs_ = 0;
  unsigned busy_ = 0;
  std::exception_ptr thrown_;
  std::list<Thread> threads_;
};

}  // namespace everyn
