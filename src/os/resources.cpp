#include "os/resources.hpp"

#include <oneapi/tbb/info.h>
#include <sys/resource.h>

#include <cstdlib>
#include <fstream>
#include <vector>

#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

// Nothing for "max", "-1", zero or a missing value, which all mean no limit.
std::optional<u64> positive(std::string_view text) {
  const auto value = read_decimal(trimmed(text));
  return value && *value > 0 && *value <= kMaxU64 ? std::optional{static_cast<u64>(*value)}
                                                  : std::nullopt;
}

std::string first_line(const Path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

// The process's cgroup folders and their ancestors, as a limit on any of them binds. In a
// container the deeper ones may not be mounted, and then simply hold no files.
std::vector<Path> cgroup_folders(const Path& root, std::string_view controller) {
  std::vector<Path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    const bool unified = fields[1].empty();
    if (!unified && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    Path folder = root / "sys/fs/cgroup" / (unified ? "" : controller);
    folders.push_back(folder);
    for (const Path& part :
         Path(line.substr(fields[0].size() + fields[1].size() + 2)).relative_path()) {
      folders.push_back(folder /= part);
    }
  }
  return folders;
}

u64 cgroup_cpus(const Path& root) {
  u64 cpus = kMaxU64;
  const auto limit = [&](std::optional<u64> quota, std::optional<u64> period) {
    if (quota && period) cpus = std::min(cpus, (*quota - 1) / *period + 1);
  };
  for (const Path& folder : cgroup_folders(root, "cpu")) {
    const std::string unified = first_line(folder / "cpu.max");
    limit(positive(split(unified, ' ').front()), positive(split(unified, ' ').back()));
    limit(positive(first_line(folder / "cpu.cfs_quota_us")),
          positive(first_line(folder / "cpu.cfs_period_us")));
  }
  return cpus;
}

// Reads this node's entry of a list such as "4(x2),3".
u64 tasks_on_node(std::string_view list, Count node) {
  for (const std::string_view entry : split(list, ',')) {
    const auto halves = split(entry.substr(0, entry.find(')')), 'x');
    const u64 nodes = halves.size() == 2 ? positive(halves[1]).value_or(1) : 1;
    if (node < nodes) return positive(entry.substr(0, entry.find('('))).value_or(1);
    node -= nodes;
  }
  return 1;
}

// Without its cgroup or affinity plugin, Slurm leaves every CPU visible.
u64 slurm_cpus(const Surroundings& surroundings) {
  const auto variable = [&](const char* name) { return surroundings.variable(name).value_or(""); };
  if (const auto per_task = positive(variable("SLURM_CPUS_PER_TASK"))) return *per_task;
  const auto on_node = positive(variable("SLURM_CPUS_ON_NODE"));
  if (!on_node) return kMaxU64;
  // Only the tasks of a step share a node. A batch script is one process, whatever
  // SLURM_TASKS_PER_NODE says.
  const std::string tasks = variable("SLURM_STEP_TASKS_PER_NODE");
  return std::max<u64>(
      1, *on_node / tasks_on_node(tasks, read_decimal(variable("SLURM_NODEID")).value_or(0)));
}

}  // namespace

Surroundings Surroundings::current() {
  return {.affinity_cpus = static_cast<unsigned>(tbb::info::default_concurrency()),
          .variable = [](const char* name) -> std::optional<std::string> {
            const char* const value = std::getenv(name);
            return value != nullptr ? std::optional{value} : std::nullopt;
          }};
}

unsigned usable_threads(const Surroundings& surroundings) {
  return static_cast<unsigned>(std::min(
      {u64{surroundings.affinity_cpus}, cgroup_cpus(surroundings.root), slurm_cpus(surroundings)}));
}

u64 usable_memory(const Surroundings& surroundings) {
  u64 bytes = kMaxU64;
  std::ifstream info(surroundings.root / "proc/meminfo");
  for (std::string key, kibibytes; info >> key;) {
    if (key == "MemAvailable:" && info >> kibibytes) bytes = positive(kibibytes).value_or(0) << 10U;
  }
  for (const Path& folder : cgroup_folders(surroundings.root, "memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      bytes = std::min(bytes, positive(first_line(folder / file)).value_or(kMaxU64));
    }
  }
  return bytes;
}

Seconds process_cpu_time() {
  Seconds total{};
  for (const int whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      total += std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  }
  return total;
}

unsigned max_threads() {
  return std::max(256U, 4 * static_cast<unsigned>(tbb::info::default_concurrency()));
}

}  // namespace everyn
