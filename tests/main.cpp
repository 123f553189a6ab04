#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("STROP_LOCKS", "", 1);  // No test's tuner waits for another test's.
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
