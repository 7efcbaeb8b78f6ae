#include "mpi/follower.hpp"

#include "mpi/lease_sizer.hpp"
#include "os/signals.hpp"

namespace everyn::mpi {
namespace {

void report_failure(LeaderLink& link, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Abandoned&) {
    link.send({Tag::interrupted});
  } catch (const GivenUp& reason) {
    link.send({.tag = Tag::interrupted, .text = reason.what()});
  } catch (const AuditFailure& failure) {
    link.send(fault_message(failure));
  } catch (const std::exception& failure) {
    link.send({.tag = Tag::failed, .text = failure.what()});
  } catch (...) {
    link.send({.tag = Tag::failed, .text = "an exception of unknown type"});
  }
}

class Follower {
 public:
  Follower(LeaderLink& link, const Work& work, DriverOptions options)
      : link_(link),
        job_(work.job()),
        driver_(work.claim, work.inputs, options),
        sizer_(driver_.threads()) {
    const Origin origin = current_origin();
    link_.send(
        Readiness{driver_.threads(), origin.build, origin.cpu, work.claim->kernel()}.message());
  }

  void run() {
    try {
      while (!link_.told_to_stop() && !stop_signal() && driver_.errors().empty()) step();
    } catch (...) {
      report_failure(link_, std::current_exception());
    }
    if (stop_signal()) link_.send({Tag::interrupted});
    driver_.stop_or_leave_behind();
    link_.send({.tag = Tag::results, .text = finished_work()});
    for (const std::exception_ptr& error : driver_.errors()) report_failure(link_, error);
  }

 private:
  void step() {
    const Count queued = driver_.queued();
    if (sizer_.should_ask(queued)) {
      link_.send({Tag::request, {sizer_.ask(queued)}, finished_work()});
    } else if (link_.due() || (queued == 0 && since_harvest_.elapsed() > kLastResultsEvery)) {
      std::string text = finished_work();
      if (link_.due() || !text.empty()) link_.send({.tag = Tag::results, .text = std::move(text)});
    }
    if (const auto message = link_.receive(sizer_.nap())) {
      const Lease lease = Lease::from(*message);
      tile_level_ = lease.tile_level;
      leased_.insert(leased_.end(), lease.indices.begin(), lease.indices.end());
      unfinished_.add(RangeSet::of(lease.indices));
      sizer_.receive(lease.indices);
      driver_.feed(lease.indices);
    }
  }

  // Each thread leaves many small blocks a second. Merged, a lease is a few lines of text.
  std::string finished_work() {
    Harvest harvest = driver_.harvest();
    harvest.finished.merge({[&](Count /*covered*/) { return tile_level_; }, Cuts(leased_)});
    unfinished_ = unfinished_.without(harvest.finished.covered());
    std::erase_if(leased_, [&](Range range) { return !unfinished_.overlaps(range); });
    since_harvest_ = {};
    return harvest_text(job_, std::move(harvest));
  }

  // A rank that has run dry may hold the last results that the whole job is waiting for.
  static constexpr Seconds kLastResultsEvery{0.02};

  LeaderLink& link_;
  Job job_;
  Driver driver_;
  LeaseSizer sizer_;
  unsigned tile_level_ = 0;
  std::vector<Range> leased_;  ///< Each may be a second run of a tile, so they do not merge.
  RangeSet unfinished_;
  Stopwatch since_harvest_;
};

}  // namespace

void follow(LeaderLink& link, const Message& job, const SweepOptions& options,
            const ClaimFactory& make_claim) {
  try {
    Briefing briefing = Briefing::from(job);
    const Work work =
        plan_work(options, make_claim, options.ledger || options.gaps_of ? &briefing.job : nullptr);
    if (const auto found = difference(work.job(), briefing.job))
      throw BadInput("it has {}", *found);
    work.claim->self_check();
    briefing.driver.threads = options.threads;
    Follower(link, work, briefing.driver).run();
  } catch (const BadInput& refusal) {
    link.send(
        {.tag = Tag::refusal, .text = fmt::format("cannot do rank 0's job: {}", refusal.what())});
  } catch (...) {
    report_failure(link, std::current_exception());
  }
}

}  // namespace everyn::mpi
