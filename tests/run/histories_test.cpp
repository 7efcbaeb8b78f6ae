// Random histories of a job on a few hosts, of which at most one is bad. They go through the real
// plans, legs, files and merges. $HISTORIES sets how many are played, and $FIRST_SEED which.
#include <gtest/gtest.h>

#include <fstream>

#include "os/environment.hpp"
#include "process/scratch.hpp"
#include "report/sweep_summary.hpp"
#include "run/simulated_hosts.hpp"

namespace everyn::test {
namespace {

constexpr const char* kBadHost = "bad";

/// A ledger, and the real mismatches that good hosts have seen in the work that went into it.
struct Tracked {
  Ledger ledger;
  std::set<u64> seen{};
};

class RandomHistory {
 public:
  explicit RandomHistory(u64 seed) : chance_(seed) {
    whole_ = {chance_.in(0, 9), is_large_ ? chance_.in(50'000, 300'000) : chance_.in(40, 3000)};
    if (chance_.one_in(2)) truth_.mismatches = chance_.values(whole_, 3);
    if (chance_.one_in(2)) lies_.mismatches = chance_.values(whole_, chance_.one_in(4) ? 15 : 2);
    if (chance_.one_in(2))
      lies_.mismatches.insert(truth_.mismatches.begin(), truth_.mismatches.end());
    if (chance_.one_in(2)) lies_.wrong_values = chance_.values(whole_, 4);
  }

  void play() {
    for (u64 steps = chance_.in(3, 14); steps > 0; --steps) {
      try {
        step();
      } catch (const BadInput&) {
        continue;  // as when an outvoted host is refused
      }
      check_safety(pool_.back());
    }
    if (pool_.empty()) return;
    Tracked all = joined(pool_);
    check_safety(all);
    if (!is_large_) check_grouping(all.ledger);
    check_ending(std::move(all));
  }

 private:
  std::string any_host() {
    constexpr std::array kHosts{kBadHost, kBadHost, "a", "b", "c", "d"};
    return kHosts[chance_.in(0, kHosts.size() - 1)];
  }

  // The bad host is not always wrong.
  const View& view_of(const std::string& host) {
    return host == kBadHost && !chance_.one_in(5) ? lies_ : truth_;
  }

  Range any_job() {
    return {whole_.first,
            chance_.one_in(2) ? whole_.last : chance_.in(whole_.last / 3, whole_.last)};
  }

  Shard any_shard() {
    const u64 count = chance_.in(1, 5);
    return {chance_.in(1, count), count};
  }

  static SweepOptions options_for(Range job) {
    SweepOptions options;
    options.bounds = {std::to_string(job.first), std::to_string(job.last)};
    options.describes_job = true;
    return options;
  }

  void note_seen(std::set<u64>& seen, const std::string& host, Range range) const {
    for (const u64 n : truth_.mismatches) {
      if (host != kBadHost && range.contains(n)) seen.insert(n);
    }
  }

  Tracked run(const std::string& host, const SweepOptions& options, std::optional<Tracked> before,
              bool may_stop = true) {
    const auto make_claim = [](const ClaimRequest&) { return std::make_shared<SimulatedClaim>(); };
    Plan plan = plan_sweep(options, make_claim, HostSet(Host(host)),
                           before ? std::optional{before->ledger} : std::nullopt);
    // A small job is given the few, large tiles that a shard of a huge one would have.
    if (!is_large_)
      plan.driver.scale = {kWholeDomain, kWholeDomain, 1, plan.size() << chance_.in(0, 5)};
    std::vector<Range> work = plan.to_do;
    if (may_stop && !work.empty() && chance_.one_in(4)) {
      work.resize(chance_.in(1, work.size()));
      work.back().last = chance_.in(work.back().first, work.back().last);
    }
    Tracked after{run_plan(plan, work, host, view_of(host)),
                  before ? before->seen : std::set<u64>()};
    for (const Range range : work) note_seen(after.seen, host, range);
    return after;
  }

  Tracked from_old_release() {
    const Range job = any_job();
    std::vector<OldLeg> legs;
    std::set<u64> seen;
    for (u64 first = chance_.one_in(2) ? job.first : chance_.in(job.first, job.last);
         first <= job.last && legs.size() < 3; first = legs.back().indices.last + 1) {
      const std::string host = any_host();
      legs.push_back({host,
                      {first, chance_.one_in(2) ? job.last : chance_.in(first, job.last)},
                      &view_of(host)});
      note_seen(seen, host, legs.back().indices);
    }
    const auto version = static_cast<unsigned>(chance_.in(1, 2));
    const auto level = static_cast<unsigned>(version == 1 ? chance_.in(20, 22) : chance_.in(6, 9));
    return {old_ledger(version, job, legs, level), seen};
  }

  Tracked go_on_with(const Tracked& earlier) {
    SweepOptions options;
    if (chance_.one_in(4)) options = options_for(whole_);
    if (chance_.one_in(2)) {
      options.recheck = std::array{0.0001, 0.1, 0.5, 1.0}[chance_.in(0, 3)];
    } else if (chance_.one_in(3)) {
      options.redo_hosts = {any_host()};
    }
    if (chance_.one_in(3)) {
      options.gaps_of = scratch_.path() / "base.ledger";
      options.shard = any_shard();
      std::ofstream(*options.gaps_of) << ledger_text(earlier.ledger);
      return run(any_host(), options, std::nullopt);
    }
    return run(any_host(), options, earlier);
  }

  static Tracked joined(const std::vector<Tracked>& some) {
    std::vector<Ledger> ledgers;
    std::set<u64> seen;
    for (const Tracked& one : some) {
      ledgers.push_back(one.ledger);
      seen.insert(one.seen.begin(), one.seen.end());
    }
    return {saved_and_read(join_all(std::move(ledgers))), seen};
  }

  // Any ledger but the newest may be an old copy by now, and comes into the last merge all the
  // same.
  void step() {
    const auto any_ledger = [&] {
      return pool_[chance_.one_in(2) ? pool_.size() - 1 : chance_.in(0, pool_.size() - 1)];
    };
    switch (chance_.in(0, pool_.empty() ? 2 : 8)) {
      case 0: pool_.push_back(from_old_release()); break;
      case 1:
      case 2: {
        SweepOptions options = options_for(any_job());
        options.shard = any_shard();
        pool_.push_back(run(any_host(), options, std::nullopt));
        break;
      }
      case 3:
      case 4: pool_.push_back(joined({any_ledger(), any_ledger(), any_ledger()})); break;
      default: pool_.push_back(go_on_with(any_ledger()));
    }
  }

  static void check_safety(const Tracked& tracked) {
    const Summary summary = summarise(tracked.ledger, kDefaultListed);
    const auto asked = summary.extent.indices;
    for (const u64 n : tracked.seen)
      EXPECT_FALSE(summary.verdict() == Verdict::holds && asked && asked->contains(n))
          << "lost " << n;
    const Consensus consensus(tracked.ledger.coverage);
    for (const Host host : consensus.outvoted()) EXPECT_EQ(host.name(), kBadHost);
  }

  void check_grouping(const Ledger& at_once) {
    std::vector<Tracked> rest = pool_;
    while (rest.size() > 1) {
      std::swap(rest[chance_.in(0, rest.size() - 1)], rest.back());
      const Tracked one = rest.back();
      rest.pop_back();
      Tracked& other = rest[chance_.in(0, rest.size() - 1)];
      other = joined({other, one});
    }
    const auto result = [](const Ledger& ledger) {
      const Summary summary = summarise(ledger, 0);
      return std::tuple(summary.verdict(), static_cast<u64>(summary.extent.checked),
                        std::get<SweepEvidence>(summary.evidence).played.tally.digest.value());
    };
    // An old copy may ask again for a re-check that a newer one gave up.
    Ledger in_steps = joined(rest).ledger;
    in_steps.recheck = at_once.recheck;
    EXPECT_EQ(result(in_steps), result(at_once));
  }

  // Good hosts take turns until there is a verdict, and one more then runs everything again.
  void check_ending(Tracked all) {
    const auto verdict = [&] { return summarise(all.ledger, 0).verdict(); };
    int helpers = 0;
    const auto take_turn = [&](std::optional<double> recheck) {
      SweepOptions options = options_for(whole_);
      options.recheck = recheck;
      all = run(fmt::format("helper{}", ++helpers), options, all, false);
      check_safety(all);
    };
    const auto reach_verdict = [&] {
      for (int turn = 0; turn < 6; ++turn) {
        take_turn(std::nullopt);
        if (verdict() <= Verdict::fails && summarise(all.ledger, 0).extent.finished()) return;
      }
      ADD_FAILURE() << "there is no verdict: " << summarise(all.ledger, 0).error;
    };
    reach_verdict();
    take_turn(1.0);
    reach_verdict();
    EXPECT_EQ(verdict(), truth_.mismatches.empty() ? Verdict::holds : Verdict::fails);
    EXPECT_EQ(Consensus(all.ledger.coverage).tally(), truth_.of(whole_).tally);
  }

  Chance chance_;
  bool is_large_ = chance_.one_in(40);  ///< Enough that tiles must merge to stay few.
  Range whole_;
  View truth_;
  View lies_;
  std::vector<Tracked> pool_;
  process::ScratchFolder scratch_;
};

TEST(Histories, LoseNoMismatchBlameNoGoodHostAndEndInTheTruth) {
  const auto setting = [](const char* name, u64 otherwise) {
    const std::string text = environment_variable(name);
    return text.empty() ? otherwise : std::stoull(text);
  };
  const u64 first = setting("FIRST_SEED", 1);
  for (u64 seed = first; seed < first + setting("HISTORIES", 300); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    RandomHistory(seed).play();
  }
}

}  // namespace
}  // namespace everyn::test
