// All that the kit says to Slurm. An answer that is not plainly good is an error, because to take
// a busy controller's silence for an empty queue would submit a campaign twice.
#pragma once

#include <set>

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
  std::string cluster{};
};

/// sbatch did not take the job.
class JobRefused : public BadInput {
 public:
  using BadInput::BadInput;

  [[nodiscard]] bool for_want_of_nodes() const;
  [[nodiscard]] bool for_unknown_node() const;
};

/// sbatch gave no answer, so Slurm may have the job all the same.
class JobInDoubt : public RunError {
 public:
  using RunError::RunError;
};

/// How long to keep asking a Slurm that does not answer. By default it is as long as a person
/// waits.
void set_patience(Seconds patience);

/// Whether what a client printed says that it did not get through. A client also prints errors
/// about slurm.conf, and then goes on.
bool tells_of_no_answer(std::string_view errors);

/// The job that sbatch says that it has taken, in any of its forms.
std::optional<SlurmJob> job_named_in(std::string_view output);

/// Submits jobs that run one script. That is how it finds one that sbatch took without saying so.
class Submitter {
 public:
  /// Throws RunError if Slurm does not answer.
  Submitter(Path script, const Words& clusters);

  /// `own` follows the user's options. Throws JobRefused and JobInDoubt.
  SlurmJob submit(const SbatchOptions& options, const Words& own, const Words& arguments);

 private:
  std::optional<SlurmJob> find_new_job();

  Path script_;
  Words clusters_;
  std::set<std::string> seen_;
};

// These throw RunError if Slurm does not answer.

/// Those of `jobs` that wait or run, and any others on these clusters that run the script. With
/// `ended_too`, also those that ended in the last few minutes.
std::vector<QueueEntry> queue_of(const std::vector<SlurmJob>& jobs, const Path& script,
                                 const Words& clusters, bool ended_too = false);

void cancel_jobs(const std::vector<SlurmJob>& jobs);

/// The highest index, and so the most tasks, that an array may have on all of these clusters.
u64 largest_array(const Words& clusters);

/// `task` is "JOB_INDEX", on the cluster where this process runs.
bool was_preempted(const std::string& task);
void requeue(const std::string& task);

}  // namespace everyn::slurm
