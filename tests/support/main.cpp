#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Seeded, so that a failure comes back. Set RC_PARAMS to explore further.
  ::setenv("RC_PARAMS", "seed=20261225 max_success=100", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
