#include "mpi/territories.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/made_up_work.hpp"

namespace everyn::test {
namespace {

using mpi::Eligibility;
using mpi::Territories;

mpi::Workforce workforce_of(const std::vector<std::string>& names) {
  mpi::Workforce workforce{{}, static_cast<unsigned>(names.size()), 1e8};
  for (const std::string& name : names) workforce.hosts.add(Host(name));
  return workforce;
}

Territories territories_for(Range job, const std::vector<std::string>& names,
                            Eligibility eligibility = {}) {
  Territories territories({job}, std::move(eligibility), {.job_size = job.size()});
  territories.set_workforce(workforce_of(names));
  return territories;
}

RangeSet lease_to(Territories& territories, const std::string& host, Count wanted) {
  return RangeSet::of(territories.lease(Host(host), wanted));
}

RangeSet all_leases_to(Territories& territories, const std::string& host, Count wanted) {
  RangeSet all;
  for (RangeSet lease; !(lease = lease_to(territories, host, wanted)).empty();) all.add(lease);
  return all;
}

// Each host takes one lease a second, until none gets any or the time is up.
struct SimulatedRun {
  std::map<std::string, RangeSet> work;
  Count leased = 0;
  int seconds = 0;

  SimulatedRun(Range job, const std::map<std::string, Count>& rates, int limit) {
    std::vector<std::string> names;
    for (const auto& [name, rate] : rates) names.push_back(name);
    Territories territories({job}, {}, {.job_size = job.size()});
    territories.set_workforce(workforce_of(names));
    for (; seconds < limit && leased < job.size(); ++seconds) {
      territories.note_progress(leased, Seconds(seconds));
      for (const auto& [name, rate] : rates) {
        for (Count got = 0; got < rate;) {
          const RangeSet lease = lease_to(territories, name, rate);
          if (lease.empty()) break;
          work[name].add(lease);
          got += lease.count();
          leased += lease.count();
        }
      }
    }
  }

  [[nodiscard]] RangeSet all() const {
    RangeSet all;
    for (const auto& [name, indices] : work) all.add(indices);
    return all;
  }

  [[nodiscard]] Count shared_tiles(unsigned level) const {
    std::vector<Range> tiles;
    for (const auto& [name, indices] : work) {
      RangeSet own;
      for (const Range range : indices.ranges())
        own.add(Range{range.first >> level, range.last >> level});
      std::ranges::copy(own.ranges(), std::back_inserter(tiles));
    }
    return RangeSet::overlaps_of(std::move(tiles)).count();
  }
};

TEST(Territories, NearlyAllTilesOfAFinishedJobHaveOneHostAndAllHostsEndTogether) {
  constexpr Range kJob{0, low_mask(40)};
  constexpr Count kRate = 1U << 22U;
  const SimulatedRun run(
      kJob, {{"a", kRate}, {"b", kRate}, {"fast", 8 * kRate}, {"slow", kRate / 8}}, 1'000'000);
  EXPECT_EQ(run.all(), RangeSet(kJob));
  EXPECT_EQ(run.leased, kJob.size());
  EXPECT_LE(run.shared_tiles(29), 4);
  // The slow host needs 1024 s for one tile.
  EXPECT_LT(run.seconds, static_cast<double>(kJob.size()) / (10.125 * kRate) + 10);
}

TEST(Territories, AllHostsAddToTheVerifiedPrefixOfAHugeJob) {
  const SimulatedRun run({0, kMaxU64}, {{"a", 1 << 28}, {"b", 1 << 28}, {"c", 1 << 28}}, 10'000);
  EXPECT_GT(run.all().ranges().front().size(), run.leased / 100 * 99);
}

TEST(Territories, AJobThatTurnsOutTooSlowToFinishGoesBackToItsPrefix) {
  const SimulatedRun run({0, low_mask(46)}, {{"a", 1024}, {"b", 1024}, {"c", 1024}}, 20'000);
  EXPECT_EQ(run.all().ranges().front().first, 0);
  EXPECT_GT(run.all().ranges().front().size(), run.leased / 100 * 98);
}

TEST(Territories, EachIndexIsFinishedOnceHoweverHostsComeAndGo) {
  const std::vector<std::string> names{"a", "b", "c"};
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937_64 random(seed);
    const std::vector<Range> to_do{{kMaxU64 - random() % 1'000'000, kMaxU64},
                                   {random() % 1000, 1000 + random() % 1'000'000}};
    Territories territories(to_do, {}, {.job_size = Count{1} << 64U});
    territories.set_workforce(workforce_of(names));
    territories.note_progress(0, Seconds(seed % 4));
    RangeSet finished;
    for (int turn = 0; turn < 10'000 && finished != RangeSet::of(to_do); ++turn) {
      const std::string& host = names[random() % names.size()];
      const Count wanted = 1 + random() % 50'000;
      const RangeSet lease = lease_to(territories, host, wanted);
      ASSERT_LE(lease.count(), wanted);
      ASSERT_TRUE(lease.within(finished).empty());
      if (random() % 4 == 0) {
        territories.take_back(Host(host), lease);
        territories.set_workforce(workforce_of({"a"}));
        territories.set_workforce(workforce_of(names));
        if (random() % 2 == 0) continue;
        territories.strike_out(lease);
      }
      finished.add(lease);
    }
    EXPECT_EQ(finished, RangeSet::of(to_do));
  }
}

TEST(Territories, ALostHostsLeaseAndTerritoryComeNext) {
  Territories territories = territories_for({0, low_mask(31)}, {"a", "b"});
  const RangeSet lost = lease_to(territories, "b", 1024);
  territories.set_workforce(workforce_of({"a"}));
  territories.take_back(Host("b"), lost);
  EXPECT_TRUE(lease_to(territories, "b", 1024).empty());
  EXPECT_EQ(lease_to(territories, "a", 1024), lost);
  EXPECT_EQ(lease_to(territories, "a", 1024), RangeSet({1024, 2047}));
}

// 2048 tiles of 2^20 values.
constexpr Range kSharedJob{0, low_mask(31)};
constexpr Range kLowHalf{0, low_mask(30)};
constexpr Range kHighHalf{kLowHalf.last + 1, kSharedJob.last};

TEST(Territories, ATileIsRunAgainByAnotherHostWheneverOneIsThere) {
  const Ledger ledger = join_all(
      {made_up_ledger(kSharedJob, kLowHalf, "a"), made_up_ledger(kSharedJob, kHighHalf, "b")});
  Territories territories = territories_for(kSharedJob, {"a", "b"}, Eligibility(ledger.coverage));
  territories.note_progress(1 << 30, Seconds(10));
  const RangeSet by_b = lease_to(territories, "b", 16);
  EXPECT_EQ(all_leases_to(territories, "a", 1 << 22), RangeSet(kHighHalf));
  territories.set_workforce(workforce_of({"a"}));
  EXPECT_EQ(all_leases_to(territories, "a", 1 << 22), RangeSet(kLowHalf).without(by_b));
}

TEST(Territories, AHalfDoneTileGoesBackToTheHostThatBeganIt) {
  constexpr u64 kTile = 1 << 20;
  const Ledger ledger = join_all({made_up_ledger(kSharedJob, {0, 1023}, "a"),
                                  made_up_ledger(kSharedJob, {kTile, kTile + 1023}, "b")});
  Territories territories({{1024, kTile - 1}, {kTile + 1024, kSharedJob.last}},
                          Eligibility(ledger.coverage), {kSharedJob.size(), 2048});
  territories.set_workforce(workforce_of({"a", "b", "c"}));
  EXPECT_EQ(lease_to(territories, "c", 1024).at(0), 2 * kTile);
  EXPECT_EQ(lease_to(territories, "b", 1024).at(0), kTile + 1024);
  EXPECT_EQ(lease_to(territories, "a", 1024).at(0), 1024);
}

TEST(Territories, ADisputedTileGoesWholeToOneHostThatIsNoParty) {
  constexpr Range kTile{0, low_mask(20)};
  const Ledger ledger =
      join_all({made_up_ledger(kSharedJob, kSharedJob, "a"),
                made_up_ledger(kSharedJob, kTile, "b", {.wrong_sums = RangeSet({5, 5})})});
  Territories territories({kTile}, Eligibility(ledger.coverage), {.job_size = kSharedJob.size()});
  territories.set_workforce(workforce_of({"a", "b"}));
  territories.note_progress(1 << 20, Seconds(10));
  EXPECT_TRUE(lease_to(territories, "a", 1024).empty());
  EXPECT_TRUE(lease_to(territories, "b", 1024).empty());

  territories.set_workforce(workforce_of({"a", "b", "c", "d"}));
  RangeSet by_c = lease_to(territories, "c", 1024);
  EXPECT_TRUE(lease_to(territories, "d", 1024).empty());
  by_c.add(all_leases_to(territories, "c", 1024));
  EXPECT_EQ(by_c, RangeSet(kTile));
}

}  // namespace
}  // namespace everyn::test
