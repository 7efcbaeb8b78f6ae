#include "inputs/value_list.hpp"

#include <set>

#include "base/bits.hpp"
#include "os/fingerprint.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(ValueList, IsTheSortedSetOfItsValuesOnBothSidesOf2To32) {
  EXPECT_TRUE(rc::check([] {
    const auto near_2_to_32 = rc::gen::inRange(low_mask(32) - 3, low_mask(32) + 4);
    const auto any = rc::gen::oneOf(rc::gen::arbitrary<u64>(), near_2_to_32);
    const auto values = *rc::gen::container<std::vector<u64>>(any);
    const std::set<u64> distinct(values.begin(), values.end());
    const ValueList list = ValueList::of(values);
    RC_ASSERT(list.size() == distinct.size());
    for (u64 place = 0; const u64 value : distinct) RC_ASSERT(list.at(place++) == value);
    const u64 last = *any;
    RC_ASSERT(std::cmp_equal(list.count_up_to(last),
                             std::distance(distinct.begin(), distinct.upper_bound(last))));
  }));
}

TEST(ValueList, HasTheFingerprintOfAPlainArray) {
  std::vector<u64> values;
  for (u64 i = 0; i < 10'000; ++i) values.push_back(i << 20U);
  EXPECT_EQ(ValueList::of(values).fingerprint(),
            fingerprint({reinterpret_cast<const char*>(values.data()), values.size() * 8}));
}

}  // namespace
}  // namespace everyn::test
