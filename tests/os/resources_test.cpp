#include "os/resources.hpp"
#include "process/scratch.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

using Files = std::map<std::string, std::string>;

unsigned threads_given(const Files& files, const Files& variables = {}) {
  const process::ScratchFolder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    root.write(name, text);
  }
  return usable_threads({64, root.path(), [&](const char* name) {
                           return variables.contains(name) ? std::optional{variables.at(name)}
                                                           : std::nullopt;
                         }});
}

TEST(Resources, FollowsTheTightestCgroupV2Ancestor) {
  EXPECT_EQ(threads_given({}), 64);
  EXPECT_EQ(threads_given({{"proc/self/cgroup", "0::/a/b\n"},
                           {"sys/fs/cgroup/a/cpu.max", "250000 100000\n"},
                           {"sys/fs/cgroup/a/b/cpu.max", "max 100000\n"}}),
            3);
}

TEST(Resources, FindsACgroupV1QuotaAtAContainersRoot) {
  Files files{{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/x\n"},
              {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
              {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}};
  EXPECT_EQ(threads_given(files), 1);
  files["sys/fs/cgroup/cpu/cpu.cfs_quota_us"] = "-1\n";
  EXPECT_EQ(threads_given(files), 64);
}

TEST(Resources, FollowsSlurm) {
  EXPECT_EQ(threads_given({}, {{"SLURM_CPUS_PER_TASK", "6"}, {"SLURM_CPUS_ON_NODE", "24"}}), 6);
  EXPECT_EQ(threads_given({}, {{"SLURM_CPUS_ON_NODE", "24"},
                               {"SLURM_STEP_TASKS_PER_NODE", "4(x2),3"},
                               {"SLURM_NODEID", "1"}}),
            6);
  EXPECT_EQ(threads_given({}, {{"SLURM_CPUS_ON_NODE", "24"},
                               {"SLURM_STEP_TASKS_PER_NODE", "4(x2),3"},
                               {"SLURM_NODEID", "2"}}),
            8);
  EXPECT_EQ(threads_given({}, {{"SLURM_CPUS_PER_TASK", "junk"}}), 64);
  // A batch script on a whole node is one process, though Slurm counts a task for each CPU.
  EXPECT_EQ(threads_given({}, {{"SLURM_CPUS_ON_NODE", "24"}, {"SLURM_TASKS_PER_NODE", "24"}}), 24);
}

}  // namespace
}  // namespace everyn::test
