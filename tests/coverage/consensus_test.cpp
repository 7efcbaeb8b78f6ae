#include "support/made_up_work.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

// 2048 tiles of 64 values.
constexpr Range kStandingJob{0, 131'071};
constexpr Range kFirstTile{0, 63};

Ledger run_on(const std::string& host, Range part, const Spoiling& spoiling = {}) {
  return made_up_ledger(kStandingJob, part, host, spoiling);
}

Spoiling spoils_everything() { return {RangeSet(kStandingJob)}; }

TEST(Consensus, TwoHostsThatDisagreeLeaveTheRestStanding) {
  const Ledger ledger =
      join_all({run_on("bad", kStandingJob, spoils_everything()), run_on("b", kFirstTile)});
  const Consensus consensus(ledger.coverage);
  ASSERT_EQ(consensus.disputes().size(), 1);
  const Dispute& dispute = consensus.disputes()[0];
  EXPECT_EQ(dispute.indices, kFirstTile);
  EXPECT_THAT(dispute.hosts.names(), ElementsAre("b", "bad"));
  EXPECT_TRUE(!dispute.settled && dispute.outvoted.empty());
  EXPECT_EQ(consensus.covered(), RangeSet({64, kStandingJob.last}));
}

TEST(Consensus, ARerunOnTheSameHostIsNoSecondVote) {
  const Ledger ledger =
      join_all({run_on("bad", kFirstTile, spoils_everything()),
                run_on("bad", kFirstTile, spoils_everything()), run_on("b", kFirstTile)});
  EXPECT_FALSE(Consensus(ledger.coverage).disputes().at(0).settled);
  const Ledger twice = join_all({run_on("a", kFirstTile), run_on("a", kFirstTile)});
  const Consensus consensus(twice.coverage);
  EXPECT_TRUE(consensus.double_checked().count() == 64 && consensus.cross_checked().empty());
}

TEST(Consensus, AThirdHostOutvotesAndTheLosersOtherWorkStopsCounting) {
  Spoiling bad = spoils_everything();
  for (u64 n = 100; n < 130; ++n) bad.mismatches.push_back(n);
  std::vector ledgers{run_on("b", kFirstTile), run_on("bad", {0, 65'535}, bad),
                      run_on("c", kFirstTile),
                      run_on("d", {65'536, kStandingJob.last}, {.mismatches = {70'000, 70'001}})};
  const auto host = [](const Ledger& ledger) { return ledger.legs[0].origin.host; };
  do {
    const Ledger ledger = join_all(ledgers);
    const Consensus consensus(ledger.coverage);
    EXPECT_THAT(consensus.disputes().at(0).outvoted.names(), ElementsAre("bad"));
    EXPECT_EQ(consensus.discounted(), RangeSet({64, 65'535}));
    // Its thirty false mismatches had filled the list, and the real ones are still known.
    EXPECT_THAT(failing_n(consensus.mismatches()), ElementsAre(70'000, 70'001));
  } while (std::ranges::next_permutation(ledgers, {}, host).found);
}

TEST(Consensus, AnOutvotedHostsTileCountsAgainOnceItIsConfirmedOrContradicted) {
  const Ledger ledger = join_all({run_on("bad", kStandingJob, {RangeSet({0, 127})}),
                                  run_on("b", kFirstTile), run_on("c", {0, 191})});
  const Consensus consensus(ledger.coverage);
  EXPECT_EQ(consensus.covered(), RangeSet({0, 191}));
  EXPECT_EQ(consensus.tally(), run_on("a", {0, 191}).coverage.sum());
  EXPECT_TRUE(std::ranges::all_of(consensus.disputes(), &Dispute::settled));
}

TEST(Consensus, TwoAgainstTwoIsOpenAgain) {
  const Ledger ledger = join_all({run_on("bad", kFirstTile, spoils_everything()),
                                  run_on("worse", kFirstTile, spoils_everything()),
                                  run_on("b", kFirstTile), run_on("c", kFirstTile)});
  const Consensus consensus(ledger.coverage);
  EXPECT_TRUE(consensus.outvoted().empty() && consensus.covered().empty());
}

TEST(Consensus, ANeighbourOfABadHostIsNeverBlamed) {
  const Spoiling bad{RangeSet({20, 20})};
  std::vector ledgers{run_on("good", {0, 15}), run_on("bad", {16, 63}, bad),
                      run_on("b", kFirstTile), run_on("c", kFirstTile)};
  const Ledger only_sums = join_all(ledgers);
  EXPECT_TRUE(Consensus(only_sums.coverage).outvoted().empty());
  EXPECT_FALSE(Consensus(only_sums.coverage).covered().contains(20));
  for (const char* host : {"b", "c"}) ledgers.push_back(run_on(host, {16, 63}));
  const Ledger in_pieces = join_all(ledgers);
  EXPECT_THAT(Consensus(in_pieces.coverage).outvoted().names(), ElementsAre("bad"));
  EXPECT_EQ(Consensus(in_pieces.coverage).covered(), RangeSet(kFirstTile));
}

TEST(Consensus, ThoseWhoSharedALosingTileOfAnOldLedgerNeedAnotherHostsAgreement) {
  Ledger ledger =
      join_all({run_on("a", {64, 191}), run_on("b", {0, 127}), run_on("c", kFirstTile)});
  Tile shared = run_on("a", kFirstTile, spoils_everything()).coverage.tiles().front();
  shared.hosts.add(Host("bad"));
  ledger.coverage.add(shared);
  const Consensus consensus(ledger.coverage);
  EXPECT_TRUE(consensus.outvoted().empty());
  EXPECT_EQ(consensus.covered(), RangeSet({0, 127}));
}

TEST(Consensus, DroppedWorkDoesNotComeBackWithAnOldCopy) {
  const Ledger old = run_on("bad", kStandingJob, spoils_everything());
  Ledger ledger = old;
  ledger.coverage.drop_host(Host("bad"));
  ledger.consolidate();
  EXPECT_TRUE(ledger.coverage.tiles().empty() && listed(ledger.coverage).empty());
  add_leg(ledger, RangeSet(kStandingJob), "b");
  ledger = join_all({ledger, old});
  const Consensus consensus(ledger.coverage);
  EXPECT_TRUE(consensus.disputes().empty() && consensus.mismatches().empty());
  EXPECT_EQ(consensus.covered(), RangeSet(kStandingJob));
}

TEST(Consensus, DroppingOneSideDoesNotSettleADisputeForTheOther) {
  Ledger ledger =
      join_all({run_on("bad", kFirstTile, spoils_everything()), run_on("b", kFirstTile)});
  ledger.coverage.drop_host(Host("b"));
  ledger.consolidate();
  EXPECT_FALSE(Consensus(ledger.coverage).disputes().at(0).settled);
}

TEST(Consensus, OnlyAThirdHostOverrulesADroppedHostsMismatch) {
  Ledger ledger =
      join_all({run_on("blind", kFirstTile), run_on("b", kFirstTile, {.mismatches = {5}})});
  ledger.coverage.drop_host(Host("b"));
  add_leg(ledger, RangeSet(kFirstTile), "blind");
  EXPECT_FALSE(Consensus(ledger.coverage).covered().contains(5));
  add_leg(ledger, RangeSet(kFirstTile), "c");
  EXPECT_TRUE(Consensus(ledger.coverage).covered().contains(5));
}

TEST(Consensus, AMismatchInsideACleanTileIsSettledByAThirdRunOfThatTile) {
  const Spoiling real{.mismatches = {5}};
  const Ledger ledger = join_all(
      {run_on("blind", kFirstTile), run_on("b", {4, 7}, real), run_on("c", kFirstTile, real)});
  const Consensus consensus(ledger.coverage);
  EXPECT_THAT(consensus.outvoted().names(), ElementsAre("blind"));
  EXPECT_THAT(failing_n(consensus.mismatches()), ElementsAre(5));
}

}  // namespace
}  // namespace everyn::test
