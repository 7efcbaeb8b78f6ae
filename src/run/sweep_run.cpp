#include "run/sweep_run.hpp"

#include "os/deadline.hpp"
#include "text/text.hpp"
#include "ledger/file.hpp"
#include "ledger/history.hpp"
#include "os/console.hpp"
#include "run/estimate.hpp"
#include "run/progress.hpp"

namespace everyn {
namespace {

constexpr Seconds kWatchEvery{0.05};
constexpr Seconds kSaveEvery{3};

class SweepRun {
 public:
  SweepRun(const SweepOptions& options, Plan plan, LedgerFile* file, RemoteWorkers& remote,
           const Deadline& deadline)
      : options_(options),
        plan_(std::move(plan)),
        file_(file),
        remote_(remote),
        deadline_(deadline) {}

  Summary run(bool resumed) {
    const bool failed_before =
        options_.fail_fast && summarise(plan_.ledger, 0).tally.mismatches > 0;
    if (resumed && (plan_.to_do.empty() || failed_before)) {
      Summary result = summary(0);
      result.notes.emplace_back(
          "This run checked nothing new: the result is the ledger's, from the builds listed "
          "above.");
      return result;
    }
    plan_.ledger.legs.push_back(start_leg(plan_.work.claim->kernel(), options_.threads));
    if (attempt([&] { prepare(); })) {
      play();
      attempt([&] { save(); });
    }
    Summary result = summary(leg().checked);
    if (!result.gaps.empty() && error_.empty()) result.notes.push_back(stop_note());
    return result;
  }

 private:
  Leg& leg() { return plan_.ledger.legs.back(); }

  // Whatever goes wrong, what is already known must still be saved and reported.
  template <class Step>
  bool attempt(Step step) {
    try {
      step();
      return true;
    } catch (const BadInput&) {
      throw;
    } catch (const Abandoned&) {
      throw;
    } catch (const std::exception& error) {
      if (error_.empty()) error_ = error.what();
      return false;
    }
  }

  void prepare() {
    plan_.work.claim->self_check();
    remote_.start(plan_);
    leg().threads += remote_.threads();
    save();
  }

  void save() {
    if (file_ != nullptr) file_->save(plan_.ledger);
  }

  void record(const Coverage& finished) {
    plan_.ledger.coverage.add(finished);
    const RangeSet indices = finished.covered();
    leg().indices.add(indices);
    leg().checked += indices.count();
  }

  void play() {
    const Stopwatch watch;
    const RemoteWorkers::Record from_peer = [this](const Coverage& finished) { record(finished); };
    Driver driver(plan_.work.claim, plan_.work.inputs, plan_.driver);
    driver.feed(plan_.to_do);
    driver.close();
    attempt([&] { supervise(driver, watch, from_peer); });
    driver.stop();
    attempt([&] { remote_.finish(from_peer); });
    attempt([&] {
      record(driver.harvest());
      if (const auto error = driver.error()) std::rethrow_exception(error);
    });
    leg().seconds = watch.elapsed();
  }

  void supervise(Driver& driver, const Stopwatch& watch, const RemoteWorkers::Record& from_peer) {
    const Summary before = summarise(plan_.ledger, 0);
    Progress progress(before.asked(), plan_.to_do.count(), options_.quiet,
                      options_.time_limit.has_value());
    Seconds next_save = kSaveEvery;
    while (!remote_.serve(driver, kWatchEvery, from_peer) && !driver.error()) {
      record(driver.harvest());
      leg().seconds = watch.elapsed();
      note_progress(leg());
      stopped_by_ = deadline_.reached();
      if (!stopped_by_) stopped_by_ = remote_.stop_reason();
      if (stopped_by_) return;
      progress.update(leg().checked,
                      plan_.ledger.coverage.tally(before.indices.value_or(Range{})).mismatches,
                      leg().seconds);
      if (leg().seconds >= next_save) {
        save();
        next_save = watch.elapsed() + kSaveEvery;
      }
    }
  }

  [[nodiscard]] Summary summary(Count checked_now) const {
    Summary result = summarise(plan_.ledger, options_.max_listed);
    result.error = error_;
    result.from_ledger = file_ != nullptr;
    if (result.from_ledger || options_.gaps_of) result.checked_now = checked_now;
    result.checked_by_rank = remote_.checked_by_rank(checked_now);
    return result;
  }

  [[nodiscard]] std::string stop_note() const {
    const std::string cause =
        stopped_by_ ? *stopped_by_ : remote_.stop_reason().value_or("--fail-fast");
    return fmt::format("Stopped by {}. {}", cause,
                       file_ != nullptr ? "Run the same command again to go on."
                                        : "With --ledger FILE a sweep can be resumed.");
  }

  const SweepOptions& options_;
  Plan plan_;
  LedgerFile* file_;
  RemoteWorkers& remote_;
  const Deadline& deadline_;
  std::optional<std::string> stopped_by_;
  std::string error_;
};

}  // namespace

ExitCode run_sweep(const SweepOptions& options, const ClaimFactory& make_claim, RemoteWorkers& remote) {
  const Deadline deadline(options.time_limit);
  if (options.estimate) {
    const bool resumes = options.ledger && std::filesystem::exists(*options.ledger);
    const auto stored = resumes ? std::optional{read_ledger(*options.ledger, warn)} : std::nullopt;
    return print_estimate(plan_sweep(options, make_claim, stored), deadline, options.json);
  }
  std::optional<LedgerFile> file;
  if (options.ledger) file.emplace(*options.ledger, warn);
  std::optional<Ledger> stored = file ? file->load() : std::nullopt;
  const bool resumed = stored.has_value();
  SweepRun run(options, plan_sweep(options, make_claim, std::move(stored)), file ? &*file : nullptr,
               remote, deadline);
  return print_summary(run.run(resumed), options.json);
}

}  // namespace everyn
