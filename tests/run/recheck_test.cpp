#include "run/recheck.hpp"
#include "support/made_up_work.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

// 2048 tiles of 64 values.
constexpr Range kRecheckJob{0, 131'071};

RangeSet chosen(const Ledger& ledger, const std::string& host, double share) {
  return choose_recheck(ledger.coverage, Consensus(ledger.coverage), kRecheckJob,
                        HostSet(Host(host)), share)
      .indices();
}

Ledger large_and_small_host() {
  return join_all({made_up_ledger(kRecheckJob, {0, 8191}, "small"),
                   made_up_ledger(kRecheckJob, {8192, kRecheckJob.last}, "large")});
}

TEST(Recheck, SpreadsItsShareEvenlyOverTheOtherHosts) {
  const Ledger ledger = large_and_small_host();
  const RangeSet by_third = chosen(ledger, "third", 0.0625);
  EXPECT_EQ(by_third.count(), 8192);
  EXPECT_EQ(by_third.within(RangeSet({0, 8191})).count(), 4096);
  EXPECT_EQ(chosen(ledger, "large", 0.0625), RangeSet({0, 8191}));
  EXPECT_EQ(chosen(ledger, "third", 1e-9).count(), 64);
}

TEST(Recheck, RunsNoTileTwiceWhileOthersWait) {
  for (const char* host : {"third", "large"}) {
    Ledger ledger = large_and_small_host();
    RangeSet all;
    for (int round = 0; round < 4; ++round) {
      const RangeSet tiles = chosen(ledger, host, 0.25);
      all.add(tiles);
      add_leg(ledger, tiles, host);
      ledger.consolidate();
    }
    EXPECT_EQ(all, RangeSet(kRecheckJob));
    EXPECT_EQ(Consensus(ledger.coverage).double_checked(), all);
  }
}

TEST(Recheck, TakesADisputeFirstButNotOnAHostThatIsPartyToIt) {
  constexpr Range kTile{6400, 6463};
  const Ledger ledger = join_all(
      {large_and_small_host(), made_up_ledger(kRecheckJob, kTile, "bad", {RangeSet(kTile)})});
  EXPECT_EQ(chosen(ledger, "third", 1e-9), RangeSet(kTile));
  EXPECT_FALSE(chosen(ledger, "bad", 1).overlaps(kTile));
}

TEST(Recheck, RunsEachLoneMismatchFirstAndAlone) {
  const Spoiling real{.mismatches = {70, 75, 9000}};
  const Ledger ledger = join_all({made_up_ledger(kRecheckJob, kRecheckJob, "a", real),
                                  made_up_ledger(kRecheckJob, {75, 75}, "b", real)});
  const WorkList work = choose_recheck(ledger.coverage, Consensus(ledger.coverage), kRecheckJob,
                                       HostSet(Host("c")), 1e-9);
  EXPECT_THAT(work.ranges(), ElementsAre(Range{70, 70}, Range{9000, 9000}));
}

// docs/reference/ledgers.md gives the chance 1 - (1 - f)^k, for k of the host's tiles.
TEST(Recheck, FindsAHostAsOftenAsTheManualSays) {
  std::vector<Ledger> shards;
  for (u64 host = 0; host < 16; ++host)
    shards.push_back(
        made_up_ledger(kRecheckJob, {host * 8192, host * 8192 + 8191}, std::to_string(host)));
  const RangeSet tiles = chosen(join_all(shards), "other", 0.0625);
  constexpr int kTrials = 2000;
  int found = 0;
  for (u64 trial = 0; trial < kTrials; ++trial) {
    bool hit = false;
    for (u64 tile = trial % 16 * 128; tile < trial % 16 * 128 + 128; ++tile)
      hit |= mix(trial << 20U | tile) % 10 == 0 && tiles.contains(64 * tile);
    found += hit ? 1 : 0;
  }
  EXPECT_NEAR(found / double{kTrials}, 1 - std::pow(0.9, 8), 0.04);
}

}  // namespace
}  // namespace everyn::test
