#include "support/made_up_work.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

template <class Item>
void insert_anywhere(std::vector<Item>& items, Item item) {
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(any_in(0, items.size())),
               std::move(item));
}

TEST(Tiles, AFinishedJobOfAnySizeHasOneToTwoThousand) {
  EXPECT_TRUE(rc::check([] {
    const Range job{any_in(0, 1U << 20U), std::max<u64>(any_n(), 1U << 21U)};
    const std::size_t tiles = join_all({made_up_ledger(job, job, "a")}).coverage.tiles().size();
    RC_ASSERT(tiles >= 1024U && tiles <= 2048U + 2 * 53);
  }));
}

TEST(Tiles, AJobThatHasCoveredLittleKeepsFinerOnesAndAShardItsShare) {
  constexpr Count kWhole = Count{1} << 64U;
  EXPECT_EQ(tile_level(kWhole, kWhole), 53);
  EXPECT_EQ(tile_level(kWhole, Count{1} << 40U), 29);
  EXPECT_EQ(tile_level(kWhole, 1000), kPageBits);
  EXPECT_EQ((TileScale{.shards = 64}.job_level(Count{1} << 40U)), 35);
  EXPECT_EQ((TileScale{.shards = 10}.job_level(kWhole / 10)), 53);
  EXPECT_EQ((TileScale{.shards = 1024, .work_of_host = kWhole >> 10U}.host_level(kWhole >> 10U,
                                                                                 kWhole >> 10U)),
            49);
}

TEST(Coverage, AnyOverlappingPiecesInAnyOrderCountAsTheUnbrokenRun) {
  EXPECT_TRUE(rc::check([] {
    const Range job = any_range(20'000);
    const Spoiling failures{.mismatches = {any_in(job.first, job.last)}};
    std::vector<Ledger> pieces;
    for (Count next = job.first; next <= job.last;) {
      const auto start = static_cast<u64>(next);
      const Range part{any_in(0, 1) == 0 ? start : any_in(job.first, start),
                       any_in(start, job.last)};
      const Ledger piece = made_up_ledger(job, part, std::to_string(any_in(0, 3)), failures);
      for (u64 copies = any_in(1, 2); copies > 0; --copies) insert_anywhere(pieces, piece);
      next = Count{part.last} + 1;
    }
    const Ledger whole = join_all({made_up_ledger(job, job, "a", failures)});
    const Ledger joined = join_all(pieces);
    const Consensus consensus(joined.coverage);
    RC_ASSERT(consensus.disputes().empty());
    RC_ASSERT(failing_n(consensus.mismatches()) == failures.mismatches);
    RC_ASSERT(
        bool(consensus.covered() == RangeSet(job) && consensus.tally() == whole.coverage.sum()));
    std::ranges::reverse(pieces);
    RC_ASSERT(same_tiles(join_all(pieces).coverage, joined.coverage));
  }));
}

// The promise behind a re-check: a wrong value is never compared away.
TEST(Coverage, WhatIsCalledDoubleCheckedWouldHaveShownADifference) {
  EXPECT_TRUE(rc::check([] {
    const Range job{any_in(0, 999), any_in(10'000, 20'000)};
    const u64 first = any_in(job.first, job.last);
    const Range again{first, any_in(first, job.last)};
    const u64 n = any_in(again.first, again.last);
    const Ledger whole = made_up_ledger(job, job, "a");
    const Ledger both = join_all({whole, made_up_ledger(job, again, "b")});
    const RangeSet compared = Consensus(both.coverage).cross_checked();
    RC_ASSERT(bool(RangeSet(again).contains(compared) && compared.count() + 32 > again.size()));
    const Ledger spoilt = join_all({whole, made_up_ledger(job, again, "b", {RangeSet({n, n})})});
    RC_ASSERT(Consensus(spoilt.coverage).disputes().size() == (compared.contains(n) ? 1U : 0U));
  }));
}

TEST(Coverage, NeverLosesAMismatchInsideACleanTile) {
  constexpr Range kJob{0, 99'999};
  const Ledger joined = join_all(
      {made_up_ledger(kJob, kJob, "a"), made_up_ledger(kJob, {5, 5}, "b", {.mismatches = {5}})});
  const Consensus consensus(joined.coverage);
  ASSERT_EQ(consensus.disputes().size(), 1);
  EXPECT_FALSE(consensus.disputes()[0].settled || consensus.covered().contains(5));
}

TEST(Coverage, OldCopiesOfARunningShardLeaveNothingBehind) {
  constexpr Range kJob{1, u64{1} << 40U};
  Ledger shard{.job = made_up_job(kJob)};
  Ledger merged = shard;
  for (u64 step = 0; step < 50; ++step) {
    add_leg(shard, RangeSet({step * 987'654'321 + 1, (step + 1) * 987'654'321}), "a");
    shard.coverage.merge({[](Count /*covered*/) { return 40U; }});
    merged = join_all({merged, shard});
  }
  const Consensus consensus(merged.coverage);
  EXPECT_EQ(consensus.counted().size(), merged.coverage.tiles().size());
  EXPECT_EQ(consensus.tally(), shard.coverage.sum());
  EXPECT_TRUE(consensus.double_checked().empty());
}

}  // namespace
}  // namespace everyn::test
