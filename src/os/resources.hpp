// How much of the machine this process may really use.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "base/types.hpp"
#include "os/files.hpp"

namespace everyn {

/// Where the limits are read from, so that tests can stand in for a cluster.
struct Surroundings {
  unsigned affinity_cpus = 1;
  Path root = "/";  ///< Holds proc/ and sys/.
  std::function<std::optional<std::string>(const char* name)> variable;

  static Surroundings current();
};

/// The least of CPU affinity, the cgroup quota (v1 or v2, rounded up) and Slurm's allocation.
/// oneTBB before 2022.3 follows only the first.
unsigned usable_threads(const Surroundings& surroundings = Surroundings::current());

/// The least of the available memory and the cgroup's limit, in bytes.
u64 usable_memory(const Surroundings& surroundings = Surroundings::current());

/// The CPU time that this process has used, with that of its children that have ended.
Seconds process_cpu_time();

/// oneTBB's own ceiling.
unsigned max_threads();

}  // namespace everyn
