#include "slurm/scheduler.hpp"

#include <unistd.h>

#include <ranges>

#include "os/console.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A user's defaults for these commands would hide jobs, or send the question elsewhere.
Answer ask_slurm(const std::string& tool, const std::string& cluster, const Words& arguments) {
  Words command{tool};
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  return run_to_end(command + arguments, {"SQUEUE_", "SCANCEL_", "SCONTROL_", "SLURM_CLUSTERS="});
}

// squeue can report a timeout and still exit 0.
std::string answer_of(const std::string& tool, const std::string& cluster, const Words& arguments) {
  Answer answer = ask_slurm(tool, cluster, arguments);
  if (!answer.ending.clean() || mentions(answer.errors, "error"))
    throw RunError("{} failed ({}); try again when Slurm answers", tool, answer.complaint());
  return std::move(answer.output);
}

// The number after "KEY=" or "KEY   = ".
std::optional<u64> number_after(std::string_view text, std::string_view key) {
  const std::size_t place = text.find(key);
  if (place == std::string_view::npos) return std::nullopt;
  const Words words = words_of(text.substr(place + key.size(), 80), " =,-\n");
  const auto number = words.empty() ? std::nullopt : read_decimal(words.front());
  return number ? std::optional{static_cast<u64>(*number)} : std::nullopt;
}

std::map<std::string, Words> ids_by_cluster(const std::vector<SlurmJob>& jobs) {
  std::map<std::string, Words> ids;
  // Newest first: the merge job would start as soon as its arrays were cancelled.
  for (const SlurmJob& job : jobs | std::views::reverse) ids[job.cluster].push_back(job.id);
  return ids;
}

}  // namespace

bool JobRefused::for_want_of_nodes() const {
  return mentions(what(), "node configuration is not available") ||
         mentions(what(), "Node count specification invalid") ||
         mentions(what(), "More processors requested") ||
         mentions(what(), "Required node not available") || for_unknown_node();
}

bool JobRefused::for_unknown_node() const { return mentions(what(), "Invalid node name"); }

SlurmJob submit_job(const SbatchOptions& options, const Words& own) {
  // The allocation in which this process may run must not leak into the new job.
  const Answer answer =
      run_to_end(Words{"sbatch", "--job-name=everyn"} + options.words + Words{"--parsable"} + own,
                 {"SBATCH_", "SLURM_CLUSTERS=", "SLURM_ARRAY_", "SLURM_CPU", "SLURM_GPU",
                  "SLURM_JOB", "SLURM_MEM_", "SLURM_NNODES", "SLURM_NODE", "SLURM_NPROCS",
                  "SLURM_NTASKS", "SLURM_STEP", "SLURM_TASKS_", "SLURM_TRES_"},
                 options.variables);
  // A site's wrapper may print lines of its own.
  for (const std::string& line : words_of(answer.output, "\n")) {
    const Words parts = words_of(line, ";");
    if (parts.empty() || !read_decimal(parts.front())) continue;
    print_error(answer.errors);
    return {.id = parts.front(), .cluster = parts.size() > 1 ? parts[1] : ""};
  }
  throw JobRefused("sbatch refused the job ({}); mend the cause and run the command again",
                   answer.complaint());
}

std::vector<QueueEntry> queue_of(const std::vector<SlurmJob>& jobs, bool ended_too) {
  Words arguments{"--noheader", "--all", "--array", fmt::format("--user={}", ::getuid()),
                  "--format=%F %T %K"};
  if (ended_too) arguments.emplace_back("--states=all");
  std::vector<QueueEntry> entries;
  for (const auto& [cluster, ids] : ids_by_cluster(jobs)) {
    for (const std::string& line : words_of(answer_of("squeue", cluster, arguments), "\n")) {
      const Words fields = words_of(line);
      if (fields.size() < 2 || std::ranges::count(ids, fields[0]) == 0) continue;
      const SlurmJob& job = *std::ranges::find(jobs, fields[0], &SlurmJob::id);
      const auto index = fields.size() > 2 ? read_decimal(fields[2]) : std::nullopt;
      const u64 task = job.offset + static_cast<u64>(index.value_or(0));
      entries.push_back({job.id, fields[1], index ? RangeSet({task, task}) : job.tasks});
    }
  }
  return entries;
}

void cancel_jobs(const std::vector<SlurmJob>& jobs) {
  // With --quiet, a job that has already ended is no error.
  for (const auto& [cluster, ids] : ids_by_cluster(jobs))
    answer_of("scancel", cluster, Words{"--quiet"} + ids);
}

u64 largest_array(const Words& clusters) {
  u64 largest = kMaxU64;
  for (const std::string& cluster :
       clusters.empty() || clusters == Words{"all"} ? Words{""} : clusters) {
    const std::string settings = answer_of("scontrol", cluster, {"show", "config"});
    const u64 size = number_after(settings, "MaxArraySize").value_or(0);
    if (size < 2) throw BadInput("this Slurm allows no job arrays; see its MaxArraySize");
    const u64 tasks = number_after(settings, "max_array_tasks").value_or(size);
    largest = std::min({largest, size - 1, std::max<u64>(tasks, 1)});
  }
  return largest;
}

bool was_preempted(const std::string& task) {
  const Answer answer = ask_slurm("scontrol", "", {"show", "job", task});
  return number_after(answer.output, "PreemptTime").has_value();
}

void requeue(const std::string& task) { answer_of("scontrol", "", {"requeue", task}); }

}  // namespace everyn::slurm
