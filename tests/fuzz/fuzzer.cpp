// The libFuzzer entry point; scripts/fuzz builds and runs it.
#include "os/environment.hpp"
#include "readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const std::string target = everyn::environment_variable("EVERYN_FUZZ_TARGET");
  everyn::test::exercise(target, std::string(bytes, bytes + size));
  return 0;
}
