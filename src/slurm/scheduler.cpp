#include "slurm/scheduler.hpp"

#include <unistd.h>

#include <ranges>
#include <thread>

#include "os/console.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

Seconds& slurm_patience() {
  static Seconds patience{2};
  return patience;
}

void pause_after(const Stopwatch& watch) {
  std::this_thread::sleep_for(std::clamp(watch.elapsed(), Seconds(0.5), Seconds(20)));
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A user's defaults for these commands would hide jobs, or send the question elsewhere.
Answer ask_slurm(const std::string& tool, const std::string& cluster, const Words& arguments) {
  Words command{tool};
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  return run_to_end(command + arguments,
                    {"SQUEUE_", "SCANCEL_", "SCONTROL_", "SLURM_CLUSTERS=", "SLURM_TIME_FORMAT="});
}

// squeue can report a timeout and still exit 0.
std::string answer_of(const std::string& tool, const std::string& cluster, const Words& arguments) {
  for (const Stopwatch watch;; pause_after(watch)) {
    Answer answer = ask_slurm(tool, cluster, arguments);
    const bool unanswered = tells_of_no_answer(answer.errors);
    if (answer.ending.clean() && !unanswered) return std::move(answer.output);
    if (!unanswered || watch.elapsed() > slurm_patience())
      throw RunError("{} failed ({}); try again when Slurm answers", tool, answer.complaint());
  }
}

struct QueueLine {
  std::string id;
  std::string state;
  std::optional<Count> index;
  std::string command;
};

std::vector<QueueLine> queue_lines(const std::string& cluster, bool ended_too) {
  Words arguments{"--noheader", "--all", "--array", fmt::format("--user={}", ::getuid()),
                  "--format=%F %T %K %o"};
  if (ended_too) arguments.emplace_back("--states=all");
  std::vector<QueueLine> lines;
  for (const std::string& line : words_of(answer_of("squeue", cluster, arguments), "\n")) {
    const Words fields = words_of(line);
    if (fields.size() < 2 || !read_decimal(fields[0])) continue;
    lines.push_back({fields[0], fields[1],
                     fields.size() > 2 ? read_decimal(fields[2]) : std::nullopt,
                     fields.size() > 3 ? line.substr(line.find(' ' + fields[3]) + 1) : ""});
  }
  return lines;
}

Words named_or_local(const Words& clusters) {
  return clusters.empty() || clusters == Words{"all"} ? Words{""} : clusters;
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

void set_patience(Seconds patience) { slurm_patience() = patience; }

bool tells_of_no_answer(std::string_view errors) {
  return std::ranges::any_of(
      std::array{"timed out", "Unable to contact", "onnection", "Communication", "Zero Bytes",
                 "Unexpected message", "temporarily unavailable", "slurm_load_", "Kill job error"},
      [&](const char* words) { return mentions(errors, words); });
}

std::optional<SlurmJob> job_named_in(std::string_view output) {
  // A site's wrapper may print lines of its own, or drop --parsable.
  for (const std::string& line : words_of(std::string(output), "\n")) {
    constexpr std::string_view kProse = "Submitted batch job ";
    const bool is_prose = line.starts_with(kProse);
    const Words parts = is_prose ? words_of(line.substr(kProse.size())) : words_of(line, ";");
    if (!parts.empty() && read_decimal(parts.front()))
      return SlurmJob{.id = parts.front(), .cluster = parts.size() > 1 ? parts.back() : ""};
  }
  return std::nullopt;
}

Submitter::Submitter(Path script, const Words& clusters)
    : script_(std::move(script)), clusters_(named_or_local(clusters)) {
  for (const std::string& cluster : clusters_) {
    for (const QueueLine& line : queue_lines(cluster, true)) seen_.insert(line.id);
  }
}

std::optional<SlurmJob> Submitter::find_new_job() {
  try {
    for (const std::string& cluster : clusters_) {
      for (const QueueLine& line : queue_lines(cluster, true)) {
        const bool runs_another =
            !line.command.empty() && !line.command.starts_with(script_.string());
        if (!runs_another && !seen_.contains(line.id)) return SlurmJob{line.id, cluster};
      }
    }
  } catch (const RunError& error) {
    throw JobInDoubt("sbatch named no job, and {}", error.what());
  }
  return std::nullopt;
}

SlurmJob Submitter::submit(const SbatchOptions& options, const Words& own, const Words& arguments) {
  for (const Stopwatch watch;;) {
    // The allocation in which this process may run must not leak into the new job.
    const Answer answer =
        run_to_end(Words{"sbatch", "--job-name=everyn"} + options.words + Words{"--parsable"} +
                       own + Words{script_} + arguments,
                   {"SBATCH_", "SLURM_CLUSTERS=", "SLURM_ARRAY_", "SLURM_CPU", "SLURM_GPU",
                    "SLURM_JOB", "SLURM_MEM_", "SLURM_NNODES", "SLURM_NODE", "SLURM_NPROCS",
                    "SLURM_NTASKS", "SLURM_STEP", "SLURM_TASKS_", "SLURM_TRES_", "SLURM_RESTART_"},
                   options.variables);
    std::optional<SlurmJob> job = job_named_in(answer.output);
    if (!job) {
      const bool is_refusal = answer.ending.status != 0 && !tells_of_no_answer(answer.errors);
      if (is_refusal) {
        throw JobRefused("sbatch refused the job ({}); mend the cause and run the command again",
                         answer.complaint());
      }
      pause_after(watch);
      job = find_new_job();
    }
    if (job) {
      print_error(answer.errors);
      seen_.insert(job->id);
      return *job;
    }
    if (answer.ending.status == 0 || watch.elapsed() > slurm_patience()) {
      throw JobInDoubt("sbatch named no job ({}), and none is in the queue; run the command again",
                       answer.complaint());
    }
  }
}

std::vector<QueueEntry> queue_of(const std::vector<SlurmJob>& jobs, const Path& script,
                                 const Words& clusters, bool ended_too) {
  std::map<std::string, Words> ids = ids_by_cluster(jobs);
  for (const std::string& cluster : named_or_local(clusters)) ids[cluster];
  std::vector<QueueEntry> entries;
  for (const auto& [cluster, own] : ids) {
    for (const QueueLine& line : queue_lines(cluster, ended_too)) {
      if (std::ranges::count(own, line.id) == 0) {
        if (line.command.starts_with(script.string()))
          entries.push_back({line.id, line.state, {}, cluster});
        continue;
      }
      const SlurmJob& job = *std::ranges::find(jobs, line.id, &SlurmJob::id);
      const u64 task = job.offset + static_cast<u64>(line.index.value_or(0));
      entries.push_back(
          {job.id, line.state, line.index ? RangeSet({task, task}) : job.tasks, cluster});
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
  for (const std::string& cluster : named_or_local(clusters)) {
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
