#include "solutions/profile.hpp"

#include <gtest/gtest.h>

namespace everyn::test {
namespace {

TEST(Profile, AStallInATinyBatchDoesNotStretchTheWaitForALargeOne) {
  solutions::Profile profile;
  profile.note_run(1, Seconds(0.001), true);
  profile.note_run(2, Seconds(0.05), false);
  EXPECT_DOUBLE_EQ(profile.time_for(4).count(), 0.1);
  EXPECT_LT(profile.time_for(65'536), Seconds(1));
}

}  // namespace
}  // namespace everyn::test
