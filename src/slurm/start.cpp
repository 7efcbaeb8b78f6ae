// The command that starts a campaign, changes it or goes on with it. All checks come before any
// write, and what is written is taken back unless Slurm takes a job.
#include "os/console.hpp"
#include "os/fingerprint.hpp"
#include "report/text_report.hpp"
#include "slurm/commands.hpp"
#include "slurm/programs.hpp"
#include "slurm/submission.hpp"
#include "text/text.hpp"

namespace everyn::slurm {
namespace {

void take_settings(Campaign& campaign, const Request& request) {
  if (request.shards.value_or(campaign.shards) != campaign.shards) {
    throw BadInput("{} is cut into {} shards, not {}", quote(campaign.dir.string()),
                   campaign.shards, request.shards.value_or(0));
  }
  campaign.max_rounds = request.max_rounds.value_or(campaign.max_rounds);
  campaign.max_running = request.max_running.value_or(campaign.max_running);
  campaign.warn_seconds = request.warn_seconds.value_or(campaign.warn_seconds);
  campaign.notify = request.notify.value_or(campaign.notify);
  campaign.until = request.until;
  // Sweep options that are typed again say whether it still applies.
  campaign.fail_fast = request.fail_fast || (campaign.fail_fast && request.sweep_options.empty());
  if (!request.sbatch.words.empty()) campaign.sbatch = request.sbatch;
  for (const auto& [name, value] : request.sbatch.variables)
    campaign.sbatch.variables[name] = value;
  // The same share is the same re-check, so that the first command can be repeated as it was.
  if (request.recheck && (!campaign.recheck || recheck_share(*request.recheck) !=
                                                   recheck_share(campaign.recheck->share))) {
    campaign.recheck = Recheck{*request.recheck};
  }
}

// A ledger's lock ends with its process, and this one keeps two commands off one campaign.
std::unique_ptr<LedgerFile> lock_campaign(const Campaign& campaign) {
  return std::make_unique<LedgerFile>(campaign.merged_ledger(), warn);
}

ExitCode start_new(const Request& request) {
  if (!request.shards) throw BadInput("a new campaign needs --shards N; see --help");
  if (!request.redo_hosts.empty())
    throw BadInput("--redo-host works on finished tiles, and this campaign is new");
  Campaign campaign{.dir = request.dir,
                    .work_dir = std::filesystem::current_path(),
                    .shards = *request.shards,
                    .sweep_options = request.sweep_options};
  take_settings(campaign, request);
  const Path program = request.program ? *request.program : default_program();
  const Job job = job_of(campaign, program);
  if (job.claim.candidate.kind == CandidateKind::program && job.claim.revision.empty())
    throw BadInput(
        "everyn cannot tell if a command changes, so a campaign of --program needs --revision "
        "TEXT");
  print_estimate(campaign, program, job, 0);

  const auto plan =
      next_round(campaign, Results{.unfinished_shards = RangeSet({1, campaign.shards})})
          .value_or(RoundPlan());
  if (request.dry_run) {
    print_round(campaign, plan);
    return ExitCode::holds;
  }
  Undo folder;
  folder.make_folder(campaign.dir);
  const auto lock = lock_campaign(campaign);
  if (Campaign::exists_in(campaign.dir))
    throw BadInput("another command has just made a campaign in {}", quote(campaign.dir.string()));
  Undo undo;
  install_programs(campaign, program, undo);
  submit_round(campaign, plan, undo);
  return ExitCode::holds;
}

// The merge job submits whatever else did not go in.
ExitCode complete_submission(Campaign& campaign, const std::vector<QueueEntry>& queue) {
  std::set<std::string> arrays;
  for (const QueueEntry& entry : queue) arrays.insert(entry.job_id);
  Undo undo;
  protect_settings(campaign, undo);
  campaign.save();
  const std::string merge = submit_merge_job(campaign, {arrays.begin(), arrays.end()});
  undo.commit();
  print(fmt::format("Round {} was in the queue with no merge job; that is now job {}.\n",
                    campaign.round.number, merge));
  return ExitCode::holds;
}

// A campaign goes on with its own copy of the program, and its result speaks only for that and for
// the code that it loads.
void require_same_code(const Campaign& campaign, const Request& request,
                       const std::optional<Ledger>& results) {
  const Path program = request.program.value_or(campaign.program());
  const ClaimInfo now = job_of(campaign, program).claim;
  const bool is_vouched = now.candidate.is_users_code() && !now.revision.empty();
  if (!is_vouched && fingerprint_file(program) != fingerprint_file(campaign.program())) {
    throw BadInput(
        "{} is not the program that the campaign runs, {}; choose another folder for it, or leave "
        "out "
        "--everyn to go on with the old one",
        shell_word(program.string()), shell_word(campaign.program().string()));
  }
  if (!results) return;
  if (const auto found =
          claim_difference(results->job.claim, with_late_code_of(results->job.claim, now))) {
    throw BadInput("the campaign in {} has {}; restore that, or choose another folder",
                   quote(campaign.dir.string()), *found);
  }
}

// Returns the larger job.
Job extend(Campaign& campaign, const Words& options) {
  const Job held = job_of(campaign, campaign.program());
  campaign.sweep_options = options;
  Job asked = job_of(campaign, campaign.program());
  const bool grows =
      held.inputs.kind == InputKind::range && asked.inputs.kind == InputKind::range &&
      asked.inputs.range != held.inputs.range && asked.inputs.range.contains(held.inputs.range);
  if (!grows || claim_difference(held.claim, asked.claim)) {
    throw BadInput(
        "{} holds a campaign with other sweep options ({}); leave them out, repeat them with a "
        "larger plain range, or choose another folder",
        quote(campaign.dir.string()), difference(held, asked).value_or("for the same job"));
  }
  if (campaign.recheck) campaign.recheck = Recheck{campaign.recheck->share};
  return asked;
}

void require_known(const Words& nodes, const History& history) {
  Words known;
  for (const HostSummary& host : history.hosts) known.push_back(host.work.host);
  for (const std::string& node : nodes) {
    if (std::ranges::count(known, node) == 0) {
      throw BadInput(
          "--redo-host {}: no such node has worked on the campaign{}", quote(node),
          known.empty() ? "" : "; did you mean " + quote(nearest_name(node, known)) + "?");
    }
  }
}

// What the request changes in the job itself, as a ledger without work.
std::optional<Ledger> orders_of(Campaign& campaign, const Request& request, bool extends) {
  if (!extends && request.redo_hosts.empty()) return std::nullopt;
  const Results before = read_results(campaign);
  Ledger orders{.job = extends ? extend(campaign, request.sweep_options) : before.summary.job};
  require_known(request.redo_hosts, before.history());
  if (!before.ledger) return std::nullopt;
  // Only the whole job's tiles tell which disputes a dropped node was part of.
  Coverage after = before.ledger->coverage;
  for (const std::string& node : request.redo_hosts) after.drop_host(Host(node));
  orders.coverage.note_dropped(after.dropped_hosts(), after.kept_disputes());
  return orders;
}

void save_ledgers(const Campaign& campaign, const Results& results,
                  const std::optional<Ledger>& orders, LedgerFile& merged, Undo& undo) {
  for (const char* name : {"merged.ledger", "merged.ledger.prev", "report.txt", "report.json",
                           "shards/orders.ledger", "shards/orders.ledger.prev"}) {
    undo.protect(campaign.dir / name);
  }
  if (orders) {
    LedgerFile file(campaign.orders_ledger(), warn);
    file.load();
    file.save(*orders);
  }
  save_results(campaign, results, merged);
}

ExitCode go_on(const Request& request) {
  // A merge job holds the lock, and a command that only waits must not fail for that.
  if (request.wait && request.changes_nothing()) {
    const Campaign running = Campaign::load(request.dir);
    if (!running.lacks_merge_job() && !running.queue().empty()) return ExitCode::holds;
  }
  const auto merged = request.dry_run ? nullptr : lock_campaign({.dir = request.dir});
  Campaign campaign = Campaign::load(request.dir);
  take_settings(campaign, request);
  const bool extends =
      !request.sweep_options.empty() && request.sweep_options != campaign.sweep_options;
  if (const auto queue = campaign.queue(); !queue.empty()) {
    if (campaign.lacks_merge_job() && !request.dry_run && !extends && request.redo_hosts.empty() &&
        !std::filesystem::exists(campaign.cancel_mark())) {
      return complete_submission(campaign, queue);
    }
    throw BadInput(
        "the campaign in {} still has jobs in the queue; wait, or use --status or --cancel",
        quote(campaign.dir.string()));
  }

  require_same_code(campaign, request, read_results(campaign).ledger);
  const std::optional<Ledger> orders = orders_of(campaign, request, extends);
  const Results results = read_results(campaign, orders);
  campaign.bad_nodes.clear();  // they, or the program, may have been mended
  campaign.gave_up = false;
  const std::optional<RoundPlan> plan = next_round(campaign, results);
  if (request.dry_run) {
    plan ? print_round(campaign, *plan) : inform("nothing is left to submit");
    return ExitCode::holds;
  }
  Undo undo;
  save_ledgers(campaign, results, orders, *merged, undo);
  const auto show_verdict = [&] {
    return request.wait ? results.summary.exit_code() : print_summary(results.summary, false);
  };
  if (!plan) {
    campaign.bad_nodes = Campaign::load(request.dir).bad_nodes;
    campaign.save();
    undo.commit();
    if (request.recheck) inform("that re-check is done; give another share to run one more");
    return show_verdict();
  }
  const Path program = campaign.program();
  if (extends) {
    print_estimate(campaign, program, job_of(campaign, program), results.summary.extent.checked);
  }
  install_programs(campaign, program, undo);
  undo.protect(campaign.cancel_mark());
  std::filesystem::remove(campaign.cancel_mark());
  try {
    // The user knows of a mismatch that has been told, but these can happen anew.
    for (const char* event : {"fault", "end"}) std::filesystem::remove(campaign.told_mark(event));
    submit_round(campaign, *plan, undo);
  } catch (const NoNodeLeft& advice) {
    if (orders) throw BadInput("{}", advice.what());
    const ExitCode verdict = show_verdict();
    print(fmt::format("\n{}\n", advice.what()));
    return verdict;
  }
  return ExitCode::holds;
}

}  // namespace

ExitCode start_or_go_on(const Request& request) {
  return Campaign::exists_in(request.dir) ? go_on(request) : start_new(request);
}

}  // namespace everyn::slurm
