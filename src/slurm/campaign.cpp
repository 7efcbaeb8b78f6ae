#include "slurm/campaign.hpp"

#include "coverage/shard.hpp"
#include "options/command_line.hpp"
#include "os/replace_file.hpp"
#include "text/names.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

using std::to_string;

std::string text_if_any(const Path& path) {
  return std::filesystem::exists(path) ? read_file(path, std::size_t{64} << 20U) : "";
}

// Each word ends with a zero byte, so it can hold any text.
Words load_words(const Path& path) {
  const std::string text = text_if_any(path);
  const auto parts = split(text, '\0');
  return parts.empty() ? Words() : Words(parts.begin(), parts.end() - 1);
}

void save_words(const Path& path, const Words& words) {
  std::string text;
  for (const std::string& word : words) text += word + '\0';
  replace_file(path, text);
}

// A file that is replaced keeps its mode, so this comes before a secret is written.
void make_private(const Path& path) {
  using std::filesystem::perms;
  if (!std::filesystem::exists(path)) replace_file(path, "");
  std::filesystem::permissions(path, perms::owner_read | perms::owner_write);
}

void require_fields(const Words& fields, std::size_t count, const Path& path) {
  if (fields.size() < count) throw BadInput("{} is damaged; restore it", quote(path.string()));
}

void load_settings(Campaign& campaign) {
  const Path path = campaign.dir / "settings";
  const std::string text = text_if_any(path);
  const std::size_t end = text.find('\n');
  const Words fields = words_of(text.substr(0, end));
  require_fields(fields, 4, path);
  campaign.shards = parse_number(fields[0], path.string(), {1, kMaxU64});
  campaign.max_rounds = parse_number(fields[1], path.string());
  campaign.max_running = parse_number(fields[2], path.string());
  campaign.warn_seconds = parse_number(fields[3], path.string());
  campaign.fail_fast = std::erase(campaign.sweep_options, "--fail-fast") > 0;
  campaign.work_dir = text.substr(end + 1, text.size() - end - 2);
}

void load_round(Campaign& campaign) {
  constexpr std::size_t kFields = 6;
  const Path path = campaign.dir / "round";
  const Words fields = load_words(path);
  campaign.round.cut = campaign.shards;
  if (fields.empty()) return;
  require_fields(fields, kFields, path);
  const auto number = [&](std::size_t i) { return parse_number(fields[i], path.string()); };
  campaign.round = {parse_name<RoundKind>(fields[0], path.string()),
                    number(1),
                    number(2),
                    number(3),
                    parse_count(fields[4], path.string(), 0, ~Count{0}),
                    {fields.begin() + kFields, fields.end()}};
  campaign.last_series = number(5);
}

void load_recheck(Campaign& campaign) {
  const Path path = campaign.dir / "recheck";
  const Words fields = load_words(path);
  if (fields.empty()) return;
  require_fields(fields, 3, path);
  campaign.recheck = Recheck{fields[0], parse_number(fields[1], path.string()),
                             parse_number(fields[2], path.string())};
}

// A line is "ID[;CLUSTER] ROLE OFFSET TASKS". An older folder has only the ID, the merge job last.
void load_jobs(Campaign& campaign) {
  const Path path = campaign.dir / "jobs";
  const Words lines = words_of(text_if_any(path), "\n");
  for (const std::string& line : lines) {
    const Words fields = words_of(line);
    require_fields(fields, fields.size() == 1 ? 1 : 3, path);
    const auto name = split(fields[0], ';');
    SlurmJob job{.id = std::string(name[0]),
                 .cluster = std::string(name.size() > 1 ? name[1] : "")};
    if (fields.size() == 1) {
      job.cluster = joined(campaign.sbatch.clusters(), ",");
      if (&line == &lines.back() && lines.size() > 1) job.role = JobRole::merge;
    } else {
      job.role = parse_name<JobRole>(fields[1], path.string());
      job.offset = parse_number(fields[2], path.string());
    }
    for (const std::string& span : words_of(fields.size() > 3 ? fields[3] : "", ",")) {
      const auto ends = split(span, '-');
      const u64 first = parse_number(ends.front(), path.string());
      job.tasks.add(Range{first, parse_number(ends.back(), path.string(), {first, kMaxU64})});
    }
    campaign.jobs.push_back(std::move(job));
  }
}

Path outcome_folder(const Campaign& campaign, Outcome outcome) {
  constexpr std::array kFolders{"started", "finished", "preempted", "stopped"};
  return campaign.dir / kFolders[static_cast<std::size_t>(outcome)];
}

}  // namespace

std::string Round::tasks_text(const RangeSet& tasks) const {
  return fmt::format("{}{} {} of {}", name_of(kind), kind == RoundKind::shards ? "" : " tasks",
                     array_text(tasks), cut);
}

bool Campaign::exists_in(const Path& dir) { return std::filesystem::exists(dir / "settings"); }

Campaign Campaign::load(const Path& dir) {
  if (!exists_in(dir)) throw BadInput("{} holds no campaign", quote(dir.string()));
  Campaign campaign{.dir = dir,
                    .sweep_options = load_words(dir / "sweep-options"),
                    .sbatch = {.words = load_words(dir / "sbatch-options")}};
  const Words variables = load_words(dir / "sbatch-variables");
  for (std::size_t i = 0; i + 1 < variables.size(); i += 2)
    campaign.sbatch.variables[variables[i]] = variables[i + 1];
  campaign.notify = text_if_any(dir / "notify");
  campaign.until = text_if_any(dir / "until");
  campaign.gave_up = std::filesystem::exists(campaign.gave_up_mark());
  campaign.bad_nodes = load_words(dir / "bad-nodes");
  load_settings(campaign);
  load_round(campaign);
  load_recheck(campaign);
  load_jobs(campaign);
  return campaign;
}

void Campaign::save() const {
  save_words(dir / "sweep-options",
             fail_fast ? sweep_options + Words{"--fail-fast"} : sweep_options);
  if (sbatch.exports()) make_private(dir / "sbatch-options");
  if (!sbatch.variables.empty()) make_private(dir / "sbatch-variables");
  const SbatchOptions lasting = sbatch.for_later_rounds();
  save_words(dir / "sbatch-options", lasting.words);
  if (!notify.empty()) make_private(dir / "notify");
  replace_file(dir / "notify", notify);
  replace_file(dir / "until", until);
  save_words(dir / "bad-nodes", bad_nodes);
  Words variables;
  for (const auto& [name, value] : lasting.variables)
    variables.insert(variables.end(), {name, value});
  save_words(dir / "sbatch-variables", variables);
  save_words(dir / "recheck",
             recheck ? Words{recheck->share, to_string(recheck->series), to_string(recheck->cut)}
                     : Words());
  save_words(dir / "round", Words{std::string(name_of(round.kind)), to_string(round.number),
                                  to_string(round.cut), to_string(round.series),
                                  fmt::format("{}", round.work_before), to_string(last_series)} +
                                round.options);
  save_jobs();
  // Last, because this file is what makes the folder a campaign.
  replace_file(dir / "settings", fmt::format("{} {} {} {}\n{}\n", shards, max_rounds, max_running,
                                             warn_seconds, work_dir.string()));
}

void Campaign::save_jobs() const {
  std::string text;
  for (const SlurmJob& job : jobs) {
    text += fmt::format("{}{}{} {} {} {}\n", job.id, job.cluster.empty() ? "" : ";", job.cluster,
                        name_of(job.role), job.offset, array_text(job.tasks));
  }
  replace_file(dir / "jobs", text);
}

Path Campaign::task_ledger(u64 series, u64 task) const {
  return dir / "shards" /
         (series == 0 ? fmt::format("{}.ledger", task)
                      : fmt::format("later{}-{}.ledger", series, task));
}

Path Campaign::outcome_mark(Outcome outcome, u64 task) const {
  return outcome_folder(*this, outcome) / to_string(task);
}

RangeSet Campaign::tasks_with(Outcome outcome) const {
  std::vector<Range> tasks;
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(outcome_folder(*this, outcome), missing)) {
    if (const auto task = read_decimal(entry.path().filename().string()))
      tasks.push_back({static_cast<u64>(*task), static_cast<u64>(*task)});
  }
  return RangeSet::of(std::move(tasks));
}

void Campaign::forget_outcomes() const {
  for (const Outcome outcome : kOutcomes) {
    std::filesystem::remove_all(outcome_folder(*this, outcome));
    std::filesystem::create_directory(outcome_folder(*this, outcome));
  }
}

RangeSet Campaign::submitted_tasks() const {
  RangeSet tasks;
  for (const SlurmJob& job : jobs) tasks.add(job.tasks);
  return tasks;
}

std::map<std::string, RangeSet> Campaign::deaths(const RangeSet& busy) const {
  RangeSet dead = tasks_with(Outcome::started).without(busy);
  for (const Outcome outcome : {Outcome::finished, Outcome::handed_on, Outcome::stopped})
    dead = dead.without(tasks_with(outcome));
  std::map<std::string, RangeSet> by_node;
  for (const Range span : dead.ranges()) {
    for_each_value(span, [&](u64 task) {
      by_node[std::string(trimmed(text_if_any(outcome_mark(Outcome::started, task))))].add(
          Range{task, task});
    });
  }
  by_node.erase("");
  return by_node;
}

bool Campaign::lacks_merge_job() const {
  return jobs.empty() || jobs.back().role != JobRole::merge;
}

std::string Campaign::command_text() const {
  const bool has_kit = std::filesystem::exists(kit());
  return fmt::format("{} --dir {}", has_kit ? shell_word(kit().string()) : "everyn-slurm-sweep",
                     shell_word(dir.string()));
}

double recheck_share(const std::string& typed) {
  Arguments arguments;
  arguments.set("--recheck", {typed});
  return arguments.share("--recheck").value_or(0);
}

}  // namespace everyn::slurm
