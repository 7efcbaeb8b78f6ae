#include "mpi/leader.hpp"

#include "coverage/consensus.hpp"
#include "os/console.hpp"
#include "os/deadline.hpp"
#include "text/text.hpp"

namespace everyn::mpi {
namespace {

using Stage = Rank::Stage;

// Looking for work for every open request takes long when there are thousands.
constexpr Seconds kOffersEvery{0.5};

double guess_rate_of_a_thread(const Ledger& ledger) {
  constexpr double kForANewJob = 1e6;
  const auto longest = std::ranges::max_element(ledger.legs, {}, &Leg::seconds);
  if (longest == ledger.legs.end() || longest->checked == 0) return kForANewJob;
  return longest->rate() / std::max(longest->threads, 1U);
}

}  // namespace

HostSet Leader::hosts() const {
  HostSet all;
  for (const Rank& rank : roster_.ranks()) all.add(rank.host);
  return all;
}

void Leader::start(const Plan& plan, LegRecorder& leg) {
  fail_fast_ = plan.driver.fail_fast;
  brief(plan);
  const auto awaited = [](const Rank& rank) {
    return rank.stage == Stage::preparing && !rank.silent;
  };
  try {
    // All are heard before any error is raised, so that every failed self-check is recorded.
    while (std::ranges::any_of(roster_.ranks(), awaited)) {
      poll_deadline();
      if (const auto message = roster_.receive(Seconds(0.02))) take_in(*message, leg);
      roster_.changes_in_silence();
    }
    throw_if_any_failed();
  } catch (...) {
    finish(leg);
    throw;
  }
}

void Leader::brief(const Plan& plan) {
  const HostSet distrusted = Consensus(plan.ledger.coverage).distrusted();
  const Message job = Briefing{plan.work.job(), plan.driver}.message();
  HostSet left_out;
  for (Rank& rank : roster_.ranks()) {
    if (distrusted.contains(rank.host)) {
      left_out.add(rank.host);
    } else if (rank.number == kLeader) {
      rank.stage = Stage::working;
    } else {
      rank.stage = Stage::preparing;
      roster_.send(rank, job);
    }
  }
  for (const Host host : left_out) {
    warn(fmt::format("host {} has been outvoted or dropped in this job, so its ranks get no work",
                     quote(host.name())));
  }
}

void Leader::share_out(const Plan& plan, Driver& driver) {
  if (alone()) {
    RemoteWorkers::share_out(plan, driver);
    return;
  }
  roster_.ranks().front().threads = driver.threads();
  const TileScale scale = plan.driver.scale;
  sharing_.emplace(Sharing{.territories = {plan.to_do, Eligibility(plan.ledger.coverage), scale},
                           .scale = scale,
                           .total = plan.size(),
                           .guessed_rate_of_a_thread = guess_rate_of_a_thread(plan.ledger),
                           .driver = &driver,
                           .own_sizer = LeaseSizer(driver.threads()),
                           .started = roster_.now()});
  workforce_changed_ = true;
}

bool Leader::serve(Driver& driver, Seconds time, LegRecorder& leg) {
  if (!sharing_) return RemoteWorkers::serve(driver, time, leg);
  Sharing& sharing = *sharing_;
  Rank& own = roster_.ranks().front();
  review(sharing, leg);
  for (const Stopwatch watch; leg.checked() < sharing.total && watch.elapsed() < time;) {
    if (const Count queued = driver.queued();
        own.can_work() && sharing.own_sizer.should_ask(queued)) {
      own.wanted = sharing.own_sizer.ask(queued);
      offer_work(sharing, own, leg);
    }
    if (const auto message = roster_.receive(sharing.own_sizer.nap())) {
      take_in(*message, leg);
      throw_if_any_failed();
      if (message->tag == Tag::request) offer_work(sharing, roster_.sender_of(*message), leg);
    } else {
      leg.record(own.host.name(), driver.harvest());
    }
    if (fail_fast_ && leg.mismatches() > 0) stop_reason_ = "--fail-fast";
    if (stop_reason_) break;
  }
  return leg.checked() >= sharing.total;
}

// Keeps up with who can work, and answers the requests that had to wait.
void Leader::review(Sharing& sharing, LegRecorder& leg) {
  for (Rank* const rank : roster_.changes_in_silence()) {
    workforce_changed_ = true;
    if (!rank->silent) continue;
    const RangeSet unfinished = std::exchange(rank->leased, {}).without(leg.finished());
    sharing.territories.take_back(rank->host, unfinished);
    leg.expect_repeats(unfinished);
    rank->lost_a_lease = true;
  }
  const Seconds elapsed = roster_.now() - sharing.started;
  if (std::exchange(workforce_changed_, false)) {
    sharing.territories.set_workforce(workforce(sharing));
  } else if (elapsed < sharing.next_offers) {
    return;
  }
  sharing.next_offers = elapsed + kOffersEvery;
  sharing.territories.note_progress(leg.checked(), elapsed);
  for (Rank& rank : roster_.ranks()) offer_work(sharing, rank, leg);

  const auto may_get_on = [&](const Rank& rank) {
    return rank.can_work() && !(rank.wanted && leg.finished().contains(rank.leased));
  };
  if (leg.checked() < sharing.total && std::ranges::none_of(roster_.ranks(), may_get_on))
    stop_reason_ = stop_reason_.value_or("the loss of every rank that may do the rest");
}

Workforce Leader::workforce(const Sharing& sharing) const {
  Workforce workforce{.hosts = {}, .ranks = 0};
  for (const Rank& rank : roster_.ranks()) {
    if (!rank.can_work()) continue;
    workforce.hosts.add(rank.host);
    ++workforce.ranks;
    workforce.guessed_rate += rank.threads * sharing.guessed_rate_of_a_thread;
  }
  return workforce;
}

void Leader::offer_work(Sharing& sharing, Rank& rank, const LegRecorder& leg) {
  if (!rank.wanted || !rank.can_work()) return;
  const Lease lease{sharing.scale.host_level(leg.checked(), rank.checked),
                    sharing.territories.lease(rank.host, *rank.wanted)};
  if (lease.indices.empty()) return;
  rank.wanted.reset();
  rank.leased = rank.leased.without(leg.finished());
  rank.leased.add(RangeSet::of(lease.indices));
  if (rank.number == kLeader) {
    sharing.own_sizer.receive(lease.indices);
    sharing.driver->feed(lease.indices);
  } else {
    roster_.send(rank, lease.message());
  }
}

void Leader::take_in(const Message& message, LegRecorder& leg) {
  Rank& rank = roster_.sender_of(message);
  try {
    switch (message.tag) {
      case Tag::ready: enlist(rank, Readiness::from(message), leg); break;
      case Tag::request: rank.wanted = message.numbers.at(0); [[fallthrough]];
      case Tag::results: record(rank, message.text, leg); break;
      case Tag::refusal: note_refusal(rank, message.text); break;
      case Tag::fault: {
        const HostFault fault = fault_from(rank.host, message);
        leg.record_fault(fault);
        note_failure(rank, fault.message);
        break;
      }
      case Tag::failed: note_failure(rank, message.text); break;
      case Tag::interrupted:
        rank.stage = Stage::idle;
        stop_reason_ = stop_reason_.value_or(
            (message.text.empty() ? "a signal to " : message.text + " on ") + rank.name());
        break;
      default: break;
    }
  } catch (const std::exception& error) {
    // The other ranks' messages must still be taken in.
    note_failure(rank, fmt::format("its message cannot be read: {}", error.what()));
  }
}

void Leader::enlist(Rank& rank, const Readiness& readiness, LegRecorder& leg) {
  static const std::string own_build = current_origin().build;
  if (readiness.build != own_build) {
    note_refusal(rank, "runs another build than rank 0");
    return;
  }
  rank.stage = Stage::working;
  rank.threads = readiness.threads;
  leg.add_threads(rank.host.name(), readiness.cpu, readiness.kernel, readiness.threads);
  workforce_changed_ = true;
}

void Leader::record(Rank& rank, const std::string& text, LegRecorder& leg) {
  if (text.empty()) return;
  Harvest harvest = read_harvest(text);
  if (rank.lost_a_lease && sharing_) sharing_->territories.strike_out(harvest.finished.covered());
  const Count before = leg.checked();
  leg.record(rank.host.name(), std::move(harvest));
  rank.checked += leg.checked() - before;
}

void Leader::note_failure(Rank& rank, const std::string& message) {
  rank.stage = Stage::idle;
  std::string failure = fmt::format("{}: {}", rank.name(), message);
  // A report has room for one error, and that may be rank 0's own.
  warn(failure);
  if (!failure_) failure_ = std::move(failure);
}

void Leader::note_refusal(Rank& rank, const std::string& reason) {
  rank.stage = Stage::idle;
  if (!refusal_) refusal_ = fmt::format("{} {}", rank.name(), reason);
}

// Never an AuditFailure, which the caller would put down to rank 0's host.
void Leader::throw_if_any_failed() {
  if (failure_) throw RunError("{}", *failure_);
  if (refusal_)
    throw BadInput("{}; start every rank from the same executable with the same options",
                   *refusal_);
}

void Leader::finish(LegRecorder& leg) {
  sharing_.reset();
  roster_.send_home([&](const Message& message) { take_in(message, leg); });
  throw_if_any_failed();
}

bool Leader::dismiss() {
  // Only ranks that were never given work can still be there, so they have nothing to record.
  roster_.send_home([](const Message& /*message*/) {});
  return roster_.all_hung_up();
}

std::vector<Count> Leader::checked_by_rank(Count total) const {
  std::vector<Count> checked;
  for (const Rank& rank : roster_.ranks()) {
    checked.push_back(rank.checked);
    total -= rank.checked;
  }
  checked[kLeader] = total;
  return checked;
}

}  // namespace everyn::mpi
