#include "os/threads.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <list>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include "base/errors.hpp"

namespace everyn {
namespace {

constexpr std::size_t kOneMebibyte = std::size_t{1} << 20U;

// glibc's allocator reserves this much address space for a thread's own heap.
constexpr std::size_t kThreadHeapBytes = 128 * kOneMebibyte;

thread_local bool broken = false;

void* run_and_delete(void* body) {
  (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(body)))();
  return nullptr;
}

std::size_t own_stack_bytes() {
  std::size_t bytes = 0;
  pthread_attr_t attributes;
  if (::pthread_getattr_np(::pthread_self(), &attributes) != 0) return 0;
  ::pthread_attr_getstacksize(&attributes, &bytes);
  ::pthread_attr_destroy(&attributes);
  return bytes;
}

void* wait_at_gate(void* gate) {
  const std::scoped_lock pass(*static_cast<std::mutex*>(gate));
  return nullptr;
}

// Returns 0, or the number of the error.
int start_thread(pthread_t& handle, void* (*body)(void*), void* argument) {
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, wanted_stack_bytes());
  const int error = ::pthread_create(&handle, &attributes, body, argument);
  ::pthread_attr_destroy(&attributes);
  return error;
}

}  // namespace

std::size_t wanted_stack_bytes() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return 256 * kOneMebibyte;
  return std::clamp<std::size_t>(limit.rlim_cur, 4 * kOneMebibyte, 1024 * kOneMebibyte);
}

unsigned startable_threads(unsigned wanted) {
  if (wanted == 1) return 1;
  std::vector<pthread_t> threads;
  std::vector<void*> heaps;
  threads.reserve(wanted);
  heaps.reserve(wanted);
  std::mutex gate;
  gate.lock();
  while (threads.size() < wanted) {
    // NOLINTNEXTLINE(misc-const-correctness): munmap takes no pointer to const
    void* const heap = ::mmap(nullptr, kThreadHeapBytes, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap == MAP_FAILED) break;
    heaps.push_back(heap);
    pthread_t handle{};
    if (start_thread(handle, wait_at_gate, &gate) != 0) break;
    threads.push_back(handle);
  }
  gate.unlock();
  for (const pthread_t handle : threads) ::pthread_join(handle, nullptr);
  for (void* const heap : heaps) ::munmap(heap, kThreadHeapBytes);
  // Threads that only just fit would leave nothing for their work.
  const auto started = static_cast<unsigned>(threads.size());
  return started == wanted ? wanted : std::max(1U, started / 2);
}

struct Thread::Ending {
  std::promise<bool> will_end;
  std::future<bool> known = will_end.get_future();
};

Thread::Thread(std::function<void()> body) : ending_(std::make_shared<Ending>()) {
  auto* const owned = new std::function<void()>([run = std::move(body), ending = ending_] {
    run();
    ending->will_end.set_value(!broken);
    while (is_thread_broken()) ::pause();
  });
  if (const int error = start_thread(handle_, run_and_delete, owned); error != 0) {
    delete owned;
    throw RunError("cannot start a thread: {}; see `ulimit -v`, `ulimit -s` and `ulimit -u`",
                   std::generic_category().message(error));
  }
}

void Thread::join() {
  if (joinable_ && !ending_->known.get()) detach();
  if (std::exchange(joinable_, false)) ::pthread_join(handle_, nullptr);
}

void Thread::detach() {
  if (std::exchange(joinable_, false)) ::pthread_detach(handle_);
}

void mark_thread_as_broken() { broken = true; }
bool is_thread_broken() { return broken; }

void run_with_full_stack(const std::function<void()>& body) {
  thread_local const std::size_t own_stack = own_stack_bytes();
  // The size is rounded to pages, and may leave out a guard.
  if (own_stack >= wanted_stack_bytes() - kOneMebibyte / 4) {
    body();
  } else {
    Thread(body).join();
  }
}

}  // namespace everyn
