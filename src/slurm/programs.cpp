#include "slurm/programs.hpp"

#include <cmath>

#include "ledger/file.hpp"
#include "options/device_list.hpp"
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

namespace fs = std::filesystem;

Path own_path() { return fs::canonical("/proc/self/exe"); }

// In the folder where the tasks will run, as options may name files.
Answer run_sweep_in(const Path& folder, const Path& program, const Words& options) {
  return run_to_end(Words{"/bin/sh", "-c", R"(cd "$0" && exec "$@")", folder, program, "sweep"} +
                    options);
}

struct TrialOptions {
  Words rest{};
  std::string devices = "cpu";
};

// The submitting machine may have no GPU.
TrialOptions trial_options(const Campaign& campaign) {
  TrialOptions trial;
  const Words& all = campaign.sweep_options;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] == "--device" && i + 1 < all.size()) {
      trial.devices = all[++i];
    } else if (all[i].starts_with("--device=")) {
      trial.devices = all[i].substr(all[i].find('=') + 1);
    } else if (all[i] != "--json") {
      trial.rest.push_back(all[i]);
    }
  }
  return trial;
}

// Throws unless it ended with a verdict or with none yet.
Answer try_sweep(const Campaign& campaign, const Path& program, const Words& more) {
  Answer answer = run_sweep_in(campaign.work_dir, program, trial_options(campaign).rest + more);
  const auto code = static_cast<ExitCode>(answer.ending.status);
  if (answer.ending.signal == 0 && code != ExitCode::bad_input && code < ExitCode::error)
    return answer;
  print_error(answer.errors);
  if (code == ExitCode::bad_input)
    throw BadInput("the sweep was refused, so nothing was submitted");
  throw RunError("a trial of {} ended with {}, so nothing was submitted", quote(program.string()),
                 answer.ending.text());
}

// On the tasks' kind of device. It has no output if this machine has none.
Answer measure_here(const Campaign& campaign, const Path& program, const Job& job) {
  auto [options, devices] = trial_options(campaign);
  if (options == campaign.sweep_options && campaign.sbatch.asks_for_gpus() && has_gpu_kernel(job))
    devices = "gpu";
  if (devices == "cpu") return try_sweep(campaign, program, {"--estimate", "--json"});
  Answer answer = run_sweep_in(campaign.work_dir, program,
                               options + Words{"--device", devices, "--estimate", "--json"});
  if (answer.output.empty())
    answer.errors =
        "everyn: this machine lacks the tasks' devices; use `sweep --estimate` on one that has "
        "them\n";
  return answer;
}

void install_file(const Path& file, std::string_view bytes, Undo& undo) {
  undo.make_folder(file.parent_path());
  undo.protect(file);
  replace_file(file, bytes);
  const fs::perms readable =
      fs::status(file).permissions() &
      (fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
  // Whoever may read it may run it.
  fs::permissions(file, static_cast<fs::perms>(static_cast<unsigned>(readable) >> 2U),
                  fs::perm_options::add);
}

// A program from the tarball has its libraries in ../lib/everyn.
void install_program(const Path& from, const Path& to, Undo& undo) {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 31U;
  if (from == to) return;
  install_file(to, read_file(from, kMaxBytes), undo);
  const auto carried = [](const Path& path) {
    return path.parent_path().parent_path() / "lib" / "everyn";
  };
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(carried(from), missing)) {
    const Path copy = carried(to) / entry.path().filename();
    if (entry.is_regular_file() && !fs::exists(copy))
      install_file(copy, read_file(entry.path(), kMaxBytes), undo);
  }
}

// sbatch takes only a script, and runs a copy of it that cannot tell where it came from. The script
// itself notes a task's node, as a broken node may not even start the kit.
std::string job_script_text(const Path& kit) {
  std::string quoted;
  for (const char c : kit.string()) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return fmt::format(R"(#!/bin/sh
if [ "$1" = --as-task ]; then
  task=$(($3 + SLURM_ARRAY_TASK_ID))
  echo "Task $task starts on $SLURMD_NODENAME." >&2
  rm -f "$2/stopped/$task" "$2/preempted/$task"
  echo "$SLURMD_NODENAME" >"$2/started/$task"
fi
exec '{}' "$@"
)",
                     quoted);
}

}  // namespace

Path default_program() {
  for (const std::string& name : Words{own_path().parent_path() / "everyn", "everyn"}) {
    if (const auto path = find_program(name)) return *path;
  }
  throw BadInput("everyn was not found; build it with scripts/build, or give --everyn PATH");
}

// The last of very many shards has next to nothing to run, and its ledger states the whole job.
Job job_of(const Campaign& campaign, const Path& program) {
  const process::ScratchFolder scratch;
  const Path path = scratch.path() / "trial.ledger";
  const Answer answer =
      try_sweep(campaign, program, {"--shard", fmt::format("{0}/{0}", kMaxU64), "--ledger", path});
  if (const auto ledger = read_ledger_if_any(path, warn)) {
    read_device_list(trial_options(campaign).devices).require_kernel_for(ledger->job);
    return ledger->job;
  }
  throw BadInput(
      "{} wrote no ledger ({}); --everyn takes everyn or a program made with its library, and one "
      "with several checks needs -- --only NAME",
      quote(program.string()), answer.complaint());
}

void print_estimate(const Campaign& campaign, const Path& program, const Job& job, Count done) {
  const Count values = job.inputs.indices.size();
  const Answer answer = measure_here(campaign, program, job);
  print_error(answer.errors);
  const Json measured = Json::parse(answer.output, nullptr, false);
  const double rate = measured.is_object() ? measured.value("per_second", 0.0) : 0;
  if (!(rate > 0)) {
    warn("the sweep's rate could not be measured, so there is no estimate");
    return;
  }
  const bool on_gpus = measured.contains("devices");
  const unsigned threads = measured.value(on_gpus ? "devices" : "threads", 1U);
  const std::string workers = counted(threads, on_gpus ? "device" : "thread");
  const auto time = [&](Count count) { return Seconds(static_cast<double>(count) / rate); };
  const auto cost = [&](Count count) {
    return fmt::format("{}, about {} {}-hours", counted(count, "value"),
                       rounded_text(time(count).count() * threads / 3600),
                       on_gpus ? "GPU" : "core");
  };
  TextTable rows{
      {"measured", fmt::format("{} N/s on {} of this machine", rate_text(rate), workers)},
      {"whole campaign", cost(values)}};
  if (done > 0) rows.push_back({"still to run", cost(values - done)});
  const Count share = (values - done + campaign.shards - 1) / campaign.shards;
  rows.push_back({"one shard", fmt::format("{}, about {} on {}", counted(share, "value"),
                                           duration_text(time(share)), workers)});
  if (campaign.recheck) {
    const double again = static_cast<double>(values) * recheck_share(campaign.recheck->share);
    rows.push_back({"re-check", cost(static_cast<Count>(std::ceil(again))) + " more"});
  }
  print(fmt::format("An estimate for {}, not a verdict\n\n{}\n", counted(campaign.shards, "shard"),
                    aligned_text(rows)));
}

void install_programs(const Campaign& campaign, const Path& program, Undo& undo) {
  for (const char* name : {"shards", "logs"}) undo.make_folder(campaign.dir / name);
  install_program(program, campaign.program(), undo);
  install_program(own_path(), campaign.kit(), undo);
  install_file(campaign.job_script(), job_script_text(campaign.kit()), undo);
}

}  // namespace everyn::slurm
