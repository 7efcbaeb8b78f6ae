#include "mpi/follower.hpp"

#include "ledger/format.hpp"
#include "os/signals.hpp"
#include "text/text.hpp"

namespace everyn::mpi {
namespace {

constexpr Seconds kLeaseTime{1};
constexpr Seconds kReportEvery{1};

class Follower {
 public:
  Follower(const Work& work, DriverOptions options)
      : job_(work.job()), driver_(work.claim, work.inputs, options), wanted_(options.threads) {}

  void run() {
    while (step()) {
    }
    driver_.stop_or_leave_behind();
    for (const std::exception_ptr& error : driver_.errors()) report_failure(error);
    report(Tag::done);
  }

 private:
  bool step() {
    if (stop_signal()) send(kLeader, {.tag = Tag::interrupted});
    if (stop_signal() || !driver_.errors().empty()) return false;
    // Asking while half a lease is left hides the round trip.
    if (!closed_ && !asking_ && driver_.queued() <= last_lease_ / 2) ask();
    if (since_report_.elapsed() > kReportEvery) report(Tag::results);

    const Seconds nap = std::clamp(since_request_.elapsed() / 4, Seconds(2e-4), Seconds(0.02));
    if (!asking_ && driver_.wait(nap)) return false;
    const auto message = receive(asking_ ? nap : Seconds(0));
    if (!message) return true;
    asking_ = false;
    if (message->tag == Tag::lease) {
      driver_.feed({{message->first, message->last}});
      last_lease_ = message->last - message->first + 1;
    } else {
      driver_.close();
      closed_ = true;
    }
    return message->tag != Tag::stop;
  }

  // Aims at leases of about a second, whatever this node's speed.
  void ask() {
    if (last_lease_ > 0) {
      const double scale = std::min(kLeaseTime / 2 / since_request_.elapsed(), 8.0);
      wanted_ = static_cast<u64>(std::clamp(static_cast<double>(last_lease_) * scale, 1.0, 0x1p62));
    }
    report(Tag::request);
    since_request_ = {};
    asking_ = true;
  }

  void report(Tag tag) {
    send(kLeader, {.tag = tag, .first = wanted_, .text = harvest_text(job_, driver_.harvest())});
    since_report_ = {};
  }

  static void report_failure(const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& failure) {
      send(kLeader, {.tag = Tag::failed, .text = failure.what()});
    }
  }

  Job job_;
  Driver driver_;
  u64 wanted_;
  u64 last_lease_ = 0;
  bool asking_ = false;
  bool closed_ = false;
  Stopwatch since_request_;
  Stopwatch since_report_;
};

}  // namespace

Message wait_for_leader() {
  while (true) {
    if (auto message = receive(Seconds(1))) return std::move(*message);
  }
}

void decline(Tag tag, const std::string& reason) {
  send(kLeader, {.tag = tag, .text = reason});
  wait_for_leader();
  send(kLeader, {.tag = Tag::done});
}

void follow(const Message& job, const SweepOptions& options, const ClaimFactory& make_claim) {
  Work work;
  try {
    const Job leaders = parse_ledger(job.text, "a message").job;
    work = plan_work(options, make_claim, options.ledger || options.gaps_of ? &leaders : nullptr);
    if (const auto found = difference(work.job(), leaders)) throw BadInput("it has {}", *found);
    work.claim->self_check();
  } catch (const BadInput& refusal) {
    decline(Tag::refusal, fmt::format("cannot do rank 0's job: {}", refusal.what()));
    return;
  } catch (const std::exception& failure) {
    decline(Tag::failed, failure.what());
    return;
  }
  const Origin origin = current_origin();
  send(kLeader,
       {.tag = Tag::ready,
        .first = options.threads,
        .text = joined({origin.build, origin.host, origin.cpu, work.claim->kernel()}, "\n")});
  if (wait_for_leader().tag == Tag::begin) {
    Follower(work, {options.threads, job.first, options.fail_fast}).run();
  } else {
    send(kLeader, {.tag = Tag::done});
  }
}

}  // namespace everyn::mpi
