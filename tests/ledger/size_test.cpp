// Simulated campaigns, to show that a ledger stays small however the job was run.
#include "ledger/format.hpp"
#include "run/recheck.hpp"
#include "support/made_up_work.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;
constexpr Range kAllGames{1, kMaxU64};

std::size_t saved_size(Ledger& ledger) {
  ledger.consolidate();
  fold_old_legs(ledger.legs);
  return ledger_text(ledger).size();
}

std::string node_name(u64 number) { return fmt::format("cn{:04}.cluster.example.org", number); }

TEST(LedgerSize, AMonthOfRestartsThatFailsEverywhereStaysUnderOneMebibyteAndKeepsItsTime) {
  constexpr u64 kLegs = u64{30} * 24 * 4;
  constexpr u64 kStep = kMaxU64 / kLegs;
  Ledger ledger{.job = made_up_job(kAllGames)};
  for (u64 i = 0; i < kLegs; ++i) {
    add_leg(ledger, RangeSet({i * kStep + 1, (i + 1) * kStep}), "host",
            {.mismatches = {i * kStep + 9}});
    Leg& leg = ledger.legs.back();
    leg.origin.build = std::to_string(i / 10);
    for (int second = 1; second <= 900; ++second) {
      leg.seconds = Seconds(second);
      note_progress(leg);
    }
    if (i % 500 == 0) saved_size(ledger);
  }
  EXPECT_LT(saved_size(ledger), kMebibyte);
  EXPECT_DOUBLE_EQ(work_by_host(ledger.legs).at(0).seconds.count(), 900.0 * kLegs);
}

// Each shard is requeued once a day onto any node, and the campaign is merged every ten days.
// No shard finishes, which is the worst case: each keeps two ragged ends.
TEST(LedgerSize, AThousandHostsForAMonthStayUnderSixteenMebibytes) {
  constexpr u64 kHosts = 1000;
  constexpr u64 kLegsEach = 30;
  constexpr u64 kStep = kMaxU64 / kHosts / (kLegsEach + 1);
  Ledger ledger{.job = made_up_job(kAllGames)};
  for (u64 round = 0; round < kLegsEach; ++round) {
    for (u64 shard = 0; shard < kHosts; ++shard) {
      const u64 first = 1 + shard * (kMaxU64 / kHosts) + round * kStep;
      add_leg(ledger, RangeSet({first, first + kStep - 1}), node_name(mix(first) % kHosts), {},
              level_for_tiles(kStep, kTilesOfHost));
    }
    if (round % 10 == 9) {
      EXPECT_LT(saved_size(ledger), 16 * kMebibyte);
    }
  }
  RecordProperty("bytes", std::to_string(saved_size(ledger)));
  EXPECT_EQ(work_by_host(ledger.legs).size(), kHosts);

  const Consensus consensus(ledger.coverage);
  const WorkList again = choose_recheck(ledger.coverage, consensus, kAllGames, {}, 0.05);
  HostSet visited;
  for (const Range range : again.ranges()) visited.add(consensus.tile_at(range.first)->hosts);
  EXPECT_EQ(visited.size(), kHosts);
  EXPECT_LT(again.size(), consensus.covered().count() / 100 * 7);
}

TEST(LedgerSize, EveryTileCanNameHalfOfAThousandHosts) {
  Ledger ledger{.job = made_up_job({0, kMaxU64})};
  std::vector<Host> hosts;
  for (u64 i = 0; i < 1000; ++i) hosts.emplace_back(node_name(i));
  for_each_block({0, kMaxU64}, 53, [&](Block block) {
    Tile tile{.indices = block.range()};
    for (u64 i = 0; i < hosts.size(); ++i) {
      if (mix(block.first + i) % 2 == 0) tile.hosts.add(hosts[i]);
    }
    ledger.coverage.add(std::move(tile));
  });
  EXPECT_LT(saved_size(ledger), kMebibyte);
}

}  // namespace
}  // namespace everyn::test
