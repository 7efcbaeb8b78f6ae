#include "run/sweep_run.hpp"

#include "coverage/consensus.hpp"
#include "inputs/input_text.hpp"
#include "ledger/file.hpp"
#include "os/console.hpp"
#include "os/resources.hpp"
#include "report/sweep_summary.hpp"
#include "report/text_report.hpp"
#include "run/estimate.hpp"
#include "run/notifier.hpp"
#include "run/progress.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr Seconds kWatchEvery{0.05};
constexpr Seconds kSaveEvery{3};

class SweepRun {
 public:
  SweepRun(const SweepOptions& options, Plan plan, LedgerFile* file, RemoteWorkers& remote,
           const Deadline& deadline, Notifier& notifier)
      : options_(options),
        plan_(std::move(plan)),
        file_(file),
        remote_(remote),
        deadline_(deadline),
        notifier_(notifier),
        before_(summary_of(plan_.ledger)),
        leg_(plan_) {
    if (before_.failures.count > 0) notifier_.skip(Event::mismatch);
  }

  Summary run() {
    const bool failed_before = options_.fail_fast && before_.failures.count > 0;
    if (!plan_.ledger_changed && (plan_.to_do.empty() || failed_before)) {
      Summary result = completed(before_);
      result.notes.emplace_back(
          "This run checked nothing new: the result is the ledger's, from the builds listed "
          "above.");
      return result;
    }
    attempt([&] { play(); });
    const bool finished = leg_.checked() == plan_.size();
    leg_.end(stop_reason(finished));
    const Ledger ledger = leg_.ledger();
    // A refusal before any work leaves the file as it was.
    if (file_ != nullptr && (saved_ || !refusal_)) attempt([&] { file_->save(ledger); });
    if (refusal_) std::rethrow_exception(refusal_);

    Summary result = completed(summary_of(ledger));
    tell_troubles(result);
    if (!finished && error_.empty()) {
      result.notes.push_back(fmt::format("Stopped by {}. {}", stop_reason(finished),
                                         file_ != nullptr
                                             ? "Run the same command again to go on."
                                             : "With --ledger FILE a sweep can be resumed."));
    }
    return result;
  }

 private:
  template <class Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const Abandoned&) {
      return;  // by a signal or the time limit, which the report names
    } catch (const GivenUp& reason) {
      given_up_ = reason.what();
    } catch (const BadInput&) {
      if (!refusal_) refusal_ = std::current_exception();
    } catch (const AuditFailure& failure) {
      leg_.record_fault(HostFault::of(failure, host_name()));
      if (error_.empty()) error_ = failure.what();
    } catch (const std::exception& error) {
      if (error_.empty()) error_ = error.what();
    }
  }

  void save() {
    // Only a second run of some work can bring a dispute.
    const bool may_have_news = (leg_.mismatches() > 0 && notifier_.awaits(Event::mismatch)) ||
                               (leg_.runs_again() && notifier_.awaits(Event::fault));
    if (file_ != nullptr || may_have_news) {
      const Ledger ledger = leg_.ledger();
      if (file_ != nullptr) file_->save(ledger);
      if (may_have_news) tell_troubles(completed(summary_of(ledger)));
    }
    saved_ = true;
  }

  // A fault that the ledger had before is no news.
  void tell_troubles(const Summary& now) {
    const auto troubles = [](const Summary& summary) {
      const History& history = std::get<SweepEvidence>(summary.evidence).history;
      return history.faults.size() + history.disputes.size();
    };
    if (now.failures.count > 0) notifier_.tell(Event::mismatch, now);
    if (!error_.empty() || troubles(now) > troubles(before_)) notifier_.tell(Event::fault, now);
  }

  [[nodiscard]] std::string findings_text() const {
    const bool counts_earlier = !options_.recheck && before_.failures.count > 0;
    std::string count =
        counted(leg_.mismatches() + (counts_earlier ? before_.failures.count : 0), "mismatch");
    std::optional<u64> first = leg_.smallest_failing();
    if (counts_earlier && !before_.failures.regions.empty())
      first = std::min(first.value_or(kMaxU64), before_.failures.regions.front().values.first);
    if (!first) return count;
    const ClaimInfo& claim = plan_.ledger.job.claim;
    return fmt::format(
        "{}, the first at {}", count,
        claim.axes.empty() ? fmt::format("N = {}", *first) : short_input_text(*first, claim));
  }

  void play() {
    const Claim& claim = *plan_.work.claim;
    Driver driver(plan_.work.claim, plan_.work.inputs, plan_.driver);
    if (const unsigned wanted = claim.threads_with(plan_.driver.threads);
        driver.threads() < wanted) {
      warn(fmt::format("using {} and not {}, as the limits on this process allow no more",
                       counted(driver.threads(), "thread"), wanted));
    }
    const Origin origin = current_origin();
    leg_.add_threads(origin.host, origin.cpu, claim.kernel(), driver.threads());
    // A distrusted host gets no work, but may still lead others.
    if (!Consensus(plan_.ledger.coverage).distrusted().contains(Host(origin.host)))
      claim.self_check();
    remote_.start(plan_, leg_);
    save();  // so that a file that cannot be written shows before any work is done

    const Stopwatch watch;
    cpu_at_start_ = process_cpu_time();
    attempt([&] {
      poll_deadline();
      remote_.share_out(plan_, driver);
      supervise(driver, watch);
    });
    driver.stop_or_leave_behind();
    attempt([&] { remote_.finish(leg_); });
    note_time(watch);
    attempt([&] { leg_.record(origin.host, driver.harvest()); });
    for (const std::exception_ptr& error : driver.errors())
      attempt([&] { std::rethrow_exception(error); });
  }

  // Other ranks do not say how much CPU time they have used.
  void note_time(const Stopwatch& watch) {
    leg_.note_time(watch.elapsed(), remote_.checked_by_rank(leg_.checked()).empty()
                                        ? std::optional{process_cpu_time() - cpu_at_start_}
                                        : std::nullopt);
  }

  void supervise(Driver& driver, const Stopwatch& watch) {
    const std::string host = host_name();
    Progress progress(
        options_.recheck ? plan_.size() : std::max(before_.extent.asked(), plan_.size()),
        plan_.size(), options_.quiet, options_.time_limit.has_value());
    Seconds next_save = kSaveEvery;
    bool has_failed = false;
    while (!remote_.serve(driver, kWatchEvery, leg_) && driver.errors().empty()) {
      leg_.record(host, driver.harvest());
      note_time(watch);
      if (deadline_.reached() || remote_.stop_reason()) return;
      progress.update(leg_.checked(), findings_text(), watch.elapsed());
      const bool is_first_mismatch = leg_.mismatches() > 0 && !std::exchange(has_failed, true);
      if (watch.elapsed() >= next_save || (is_first_mismatch && options_.notify)) {
        save();
        next_save = watch.elapsed() + kSaveEvery;
      }
    }
  }

  [[nodiscard]] std::string stop_reason(bool finished) const {
    if (refusal_ || !error_.empty()) return "an error";
    if (finished) return "finished";
    if (!given_up_.empty()) return given_up_;
    return deadline_.reached().value_or(remote_.stop_reason().value_or("--fail-fast"));
  }

  [[nodiscard]] Summary summary_of(const Ledger& ledger) const {
    return summarise(ledger, options_.max_listed,
                     {options_.command, options_.ledger.value_or("").string()});
  }

  // Adds what this run knows and its ledger does not.
  [[nodiscard]] Summary completed(Summary summary) const {
    auto& sweep = std::get<SweepEvidence>(summary.evidence);
    if (!error_.empty()) summary.error = error_;
    if (file_ != nullptr || options_.gaps_of) sweep.checked_now = leg_.checked();
    sweep.checked_by_rank = remote_.checked_by_rank(leg_.checked());
    if (options_.recheck && !summary.extent.gaps.empty() && sweep.next_command.empty())
      summary.notes.emplace_back("A re-check fills no gaps; for that, resume without --recheck.");
    return summary;
  }

  const SweepOptions& options_;
  const Plan plan_;
  LedgerFile* file_;
  RemoteWorkers& remote_;
  const Deadline& deadline_;
  Notifier& notifier_;
  const Summary before_;
  LegRecorder leg_;
  bool saved_ = false;
  Seconds cpu_at_start_{};
  std::string given_up_;
  std::string error_;
  std::exception_ptr refusal_;
};

// A ledger may be deleted by mistake, and then its previous copy is all that is left of a night's
// work. A command that describes no job of its own goes on from there.
std::optional<Plan> plan_from_copy(const SweepOptions& options, const ClaimFactory& make_claim,
                                   const HostSet& hosts, LedgerFile& file) {
  if (options.describes_job || options.shard || options.gaps_of ||
      options.claim.candidate.kind != CandidateKind::built_in) {
    return std::nullopt;
  }
  std::optional<Ledger> copy = file.load_orphaned_copy();
  if (!copy) return std::nullopt;
  warn(fmt::format("ledger {} is missing, but its previous copy {} is not",
                   quote(options.ledger.value_or("").string()),
                   quote(file.previous_copy().string())));
  try {
    Plan plan = plan_sweep(options, make_claim, hosts, std::move(copy));
    plan.ledger_changed = true;
    file.adopt_orphaned_copy();
    inform("going on from that copy; to start anew, delete it or type the job's options");
    return plan;
  } catch (const AnotherJob&) {
    return std::nullopt;  // as after a library program was rebuilt
  }
}

Plan plan_with_file(const SweepOptions& options, const ClaimFactory& make_claim,
                    const HostSet& hosts, LedgerFile& file) {
  if (std::optional<Ledger> stored = file.load())
    return plan_sweep(options, make_claim, hosts, std::move(stored));
  if (std::optional<Plan> plan = plan_from_copy(options, make_claim, hosts, file))
    return std::move(*plan);
  Plan plan = plan_sweep(options, make_claim, hosts, std::nullopt);
  inform(fmt::format("starting a new ledger, {}", quote(options.ledger.value_or("").string())));
  if (options.claim.candidate.kind == CandidateKind::program && !options.revision)
    warn("everyn cannot tell if a command changes, so to resume or merge it needs --revision TEXT");
  return plan;
}

}  // namespace

Summary sweep_to_summary(const SweepOptions& options, const ClaimFactory& make_claim,
                         RemoteWorkers& remote, const Deadline& deadline) {
  const HostSet hosts = remote.hosts();
  Notifier notifier(options.notify);
  std::optional<LedgerFile> file;
  if (options.ledger) file.emplace(*options.ledger, warn);
  Summary summary = SweepRun(options,
                             file ? plan_with_file(options, make_claim, hosts, *file)
                                  : plan_sweep(options, make_claim, hosts, std::nullopt),
                             file ? &*file : nullptr, remote, deadline, notifier)
                        .run();
  file.reset();  // the command may want the ledger
  notifier.tell(Event::end, summary);
  return summary;
}

Plan plan_without_writing(const SweepOptions& options, const ClaimFactory& make_claim,
                          const HostSet& hosts) {
  auto stored = options.ledger ? read_ledger_if_any(*options.ledger, warn) : std::nullopt;
  return plan_sweep(options, make_claim, hosts, std::move(stored));
}

ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim,
                   RemoteWorkers& remote) {
  const Deadline deadline(options.time_limit);
  if (options.estimate) {
    return print_estimate(plan_without_writing(options, make_claim, remote.hosts()), deadline,
                          options.json);
  }
  return print_summary(sweep_to_summary(options, make_claim, remote, deadline), options.json);
}

}  // namespace everyn
