// All that the kit says to Slurm. An answer that is not plainly good is an error, because to take
// a busy controller's silence for an empty queue would submit a campaign twice.
#pragma once

#include "base/errors.hpp"
#include "base/range_set.hpp"
#include "slurm/sbatch_options.hpp"

namespace everyn::slurm {

enum class JobRole : std::uint8_t { array, merge };

constexpr auto names_of(JobRole /*tag*/) {
  return std::to_array<std::string_view>({"array", "merge"});
}

struct SlurmJob {
  std::string id;
  std::string cluster{};  ///< Empty for the local one.
  JobRole role = JobRole::array;
  u64 offset = 0;  ///< A task's number is its index in the array plus this.
  RangeSet tasks{};
};

/// A job, or one task of an array, that Slurm still knows of.
struct QueueEntry {
  std::string job_id;
  std::string state;
  RangeSet tasks;
};

/// sbatch did not take the job.
class JobRefused : public BadInput {
 public:
  using BadInput::BadInput;

  [[nodiscard]] bool for_want_of_nodes() const;
  [[nodiscard]] bool for_unknown_node() const;
};

/// `own` follows the user's options, and ends with the script and its arguments.
SlurmJob submit_job(const SbatchOptions& options, const Words& own);

// These throw RunError if Slurm does not answer.

/// Those that wait or run. With `ended_too`, also those that ended in the last few minutes.
std::vector<QueueEntry> queue_of(const std::vector<SlurmJob>& jobs, bool ended_too = false);

void cancel_jobs(const std::vector<SlurmJob>& jobs);

/// The highest index, and so the most tasks, that an array may have on all of these clusters.
u64 largest_array(const Words& clusters);

/// `task` is "JOB_INDEX", on the cluster where this process runs.
bool was_preempted(const std::string& task);
void requeue(const std::string& task);

}  // namespace everyn::slurm
