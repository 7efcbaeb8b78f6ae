// The libFuzzer entry point; scripts/fuzz builds and runs it.
#include "parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string text(bytes, bytes + size);
  everyn::test::exercise_parsers(text);
  return 0;
}
