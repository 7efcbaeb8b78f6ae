#include "candidate/experience.hpp"

#include <gtest/gtest.h>

namespace everyn::test {
namespace {

TEST(Experience, AStallInATinyBatchDoesNotStretchTheWaitForALargeOne) {
  candidate::Experience experience;
  experience.note_run(1, Seconds(0.001), true);
  experience.note_run(2, Seconds(0.05), false);
  EXPECT_DOUBLE_EQ(experience.time_for(4).count(), 0.1);
  EXPECT_LT(experience.time_for(65'536), Seconds(1));
}

}  // namespace
}  // namespace everyn::test
