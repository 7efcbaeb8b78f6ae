#include "coverage/tally.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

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

Tally failing_at(std::initializer_list<u64> values) {
  Tally tally;
  for (const u64 n : values) tally.count_mismatch(n);
  return tally;
}

TEST(Tally, RunsThatFailEquallyOftenButElsewhereDisagree) {
  EXPECT_TRUE(failing_at({4, 5, 7}).agrees_with(failing_at({7, 4, 5})));
  EXPECT_FALSE(failing_at({5}).agrees_with(failing_at({6})));
  EXPECT_FALSE(failing_at({4, 5, 7}).agrees_with(failing_at({4, 6, 7})));
  EXPECT_TRUE(failing_at({4, 5, 7}).can_contain(failing_at({5})));
  EXPECT_FALSE(failing_at({5}).can_contain(failing_at({6})));
  EXPECT_FALSE(Tally().can_contain(failing_at({6})));
}

TEST(Tally, ATieForTheMaximumGoesToTheSmallestNInAnyOrder) {
  Tally low;
  Tally high;
  low.offer_maximum({2.5, 10});
  high.offer_maximum({2.5, 99});
  high.offer_maximum({-1, 3});
  EXPECT_EQ((Tally(low) += high).worst.at(0), (Maximum{2.5, 10}));
  EXPECT_EQ((Tally(high) += low).worst.at(0), (Maximum{2.5, 10}));
  EXPECT_THROW(low.offer_maximum({NAN, 1}), AuditFailure);
}

}  // namespace
}  // namespace everyn::test
