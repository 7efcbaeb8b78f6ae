// Sets oneTBB up for a sweep, and finds out how many threads the sweep will really get.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <optional>

#include "os/threads.hpp"

namespace everyn {

/// While one lives, oneTBB's new threads get a full stack, and there may be more threads than CPUs.
class ThreadSettings {
 public:
  explicit ThreadSettings(unsigned wanted)
      : stack_(tbb::global_control::thread_stack_size, wanted_stack_bytes()),
        threads_(startable_threads(wanted)) {
    constexpr auto kParallelism = tbb::global_control::max_allowed_parallelism;
    if (std::cmp_greater(threads_, tbb::info::default_concurrency()))
      oversubscribe_.emplace(kParallelism, threads_);
    // The least of all such settings is in force, and the caller may have made one.
    threads_ =
        std::min(threads_, static_cast<unsigned>(tbb::global_control::active_value(kParallelism)));
  }

  [[nodiscard]] unsigned threads() const { return threads_; }

 private:
  tbb::global_control stack_;
  std::optional<tbb::global_control> oversubscribe_;
  unsigned threads_;
};

}  // namespace everyn
