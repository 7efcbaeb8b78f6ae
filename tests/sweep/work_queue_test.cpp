#include "sweep/work_queue.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

TEST(WorkQueue, HandsOutEveryIndexOnceWhateverComesBack) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(5000);
    WorkQueue queue;
    queue.push(range);
    RangeSet done;
    Count count = 0;
    while (const auto taken =
               queue.take({1, any_in(1, 900)}, static_cast<unsigned>(any_in(1, 4)))) {
      const u64 first = any_in(taken->first, taken->last);
      const RangeSet finished(
          {first, any_in(0, 1) == 0 ? taken->last : any_in(first, taken->last)});
      queue.put_back(RangeSet(*taken).without(finished));
      done.add(finished);
      count += finished.count();
      RC_ASSERT(bool(queue.size() == range.size() - count));
    }
    RC_ASSERT(bool(done == RangeSet(range) && count == range.size()));
  }));
}

TEST(WorkQueue, KeepsTheOrderGivenAndEndsOnRoundIndices) {
  WorkQueue queue;
  queue.push({5000, 9999});
  queue.push({1, 10});
  EXPECT_EQ(queue.take({1, 1024}), (Range{5000, 5119}));
  EXPECT_EQ(queue.take({1, 1024}), (Range{5120, 6143}));
  queue.put_back(RangeSet({5000, 5001}));
  EXPECT_EQ(queue.take({1, 1024}), (Range{5000, 5001}));
  EXPECT_EQ(queue.take({1, 9999}), (Range{6144, 9999}));
  EXPECT_EQ(queue.take({1, 9999}), (Range{1, 10}));
}

TEST(WorkQueue, SharesTheEndOutButNotBelowAWorkersLeast) {
  WorkQueue queue;
  queue.push({0, 4095});
  EXPECT_EQ(queue.take({1, 4096}, 2), (Range{0, 1023}));
  EXPECT_EQ(queue.take({4096, 4096}, 2), (Range{1024, 4095}));
}

TEST(WorkQueue, TakesTheWholeDomainAndDropsWhatLiesAboveAMismatch) {
  WorkQueue queue;
  queue.push({0, kMaxU64});
  EXPECT_TRUE(queue.size() == Count{1} << 64U);
  EXPECT_EQ(queue.take({1, Count{1} << 64U}), (Range{0, kMaxU64 / 2}));
  queue.drop_above(99);
  queue.put_back(RangeSet({50, 500}));
  EXPECT_EQ(queue.take({1, 1000}), (Range{50, 99}));
  EXPECT_TRUE(queue.empty());
}

}  // namespace
}  // namespace everyn::test
