
#include "coverage/shard.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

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
