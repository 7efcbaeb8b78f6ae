#include "model/coverage.hpp"
#include "model/shard.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

// Additive, and different for every block.
Tally tally_of(Block block) {
  const Range range = block.range();
  return {.totals = {range.size(), (Count{range.first} + range.last) * range.size() / 2}};
}

Coverage covering(Range range) {
  Coverage coverage;
  for (Block block = Block::starting(range);;
       block = Block::starting({block.range().last + 1, range.last})) {
    coverage.add(block, tally_of(block));
    if (block.range().last == range.last) return coverage;
  }
}

Coverage united(Coverage a, const Coverage& b) {
  a.add(b);
  return a;
}

TEST(Coverage, UnionIsAssociativeCommutativeAndIdempotent) {
  EXPECT_TRUE(rc::check([] {
    const auto any_piece = [] {
      const u64 first = any_in(0, 200);
      return Range{first, first + any_in(0, 100)};
    };
    const std::array pieces{any_piece(), any_piece(), any_piece()};
    const Coverage a = covering(pieces[0]);
    const Coverage b = covering(pieces[1]);
    const Coverage c = covering(pieces[2]);
    const Coverage all = united(united(a, b), c);
    RC_ASSERT(bool(all.blocks() == united(c, united(b, a)).blocks()));
    RC_ASSERT(bool(all.blocks() == united(all, b).blocks()));
    Count count = 0;
    for (u64 n = 0; n <= 300; ++n)
      count += std::ranges::any_of(pieces, [n](Range r) { return r.contains(n); }) ? 1U : 0U;
    RC_ASSERT(bool(all.covered().count() == count && all.tally().totals[0] == count));
  }));
}

TEST(Coverage, AContiguousRunNeedsAtMost126Blocks) {
  EXPECT_EQ(covering({1, kMaxU64 - 1}).blocks().size(), 126);
  const Coverage whole = united(covering({1, kMaxU64}), covering({0, 0}));
  EXPECT_EQ(whole.blocks().size(), 1);
  EXPECT_EQ(whole.covered().count(), Count{1} << 64U);
}

TEST(Coverage, NeverLosesAMismatchInsideACleanBlock) {
  Coverage small;
  small.add({5, 0}, {.mismatches = 1});
  EXPECT_THROW(united(small, covering({0, 7})), Disagreement);
  EXPECT_THROW(united(covering({0, 7}), small), Disagreement);
}

TEST(MismatchList, AUnionIsNoLongerThanAListThatWasCut) {
  MismatchList cut(2);
  for (const u64 n : {9U, 3U, 5U, 3U}) cut.add({.n = n});
  MismatchList roomy(10);
  roomy.add({.n = 20});
  roomy.add(cut);
  EXPECT_THAT(failing_n(roomy.items()), ElementsAre(3, 5));  // not 20, which would hide the lost 9
}

TEST(Digest, DependsOnPositionEvenForZeros) {
  EXPECT_NE(Digest::of(1, 10, 0), Digest::of(1 + (1U << kPageBits), 10, 0));
  Digest halves = Digest::of(7, 1, kMaxU64);
  halves += Digest::of(8, 1, kMaxU64 - 5);
  EXPECT_EQ(halves, Digest::of(7, 2, u128{kMaxU64} * 2 - 5));
}

void expect_exact_shares(Range whole, u64 count) {
  const RangeSet work(whole);
  Count next = whole.first;
  for (u64 number = 1; number <= count; ++number) {
    const auto share = Shard{number, count}.share_of(work);
    const Count size = share ? share->size() : 0;
    ASSERT_TRUE(size - whole.size() / count <= 1 && (!share || share->first == next)) << number;
    next += size;
  }
  EXPECT_EQ(next, Count{whole.last} + 1);
}

TEST(Shard, SharesDifferByAtMostOneAndAddUp) {
  expect_exact_shares({1, kMaxU64}, 1'000'000);
  expect_exact_shares({0, kMaxU64}, 1);
  expect_exact_shares({kMaxU64 - 2, kMaxU64}, 10);
}

TEST(Shard, TheHolderOfAnIndexIsTheShardThatTakesIt) {
  EXPECT_TRUE(rc::check([] {
    const Range whole = any_range(any_n());
    const u64 count = any_n();
    const u64 index = any_in(whole.first, whole.last);
    const u64 number = shards_holding(RangeSet({index, index}), whole, count).at(0);
    const auto share = Shard{number, count}.share_of(RangeSet(whole));
    RC_ASSERT(share && share->contains(index));
  }));
}

}  // namespace
}  // namespace everyn::test
