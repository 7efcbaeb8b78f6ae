#include <fstream>
#include "fuzz/parsers.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(FuzzCorpus, EveryKeptInputIsReadSoundlyOrRefused) {
  std::ifstream corpus(EVERYN_FIXTURES "/fuzz-corpus.hex");
  int inputs = 0;
  int accepted = 0;
  for (std::string line; std::getline(corpus, line); ++inputs) {
    std::string text;
    for (std::size_t i = 0; i < line.size(); i += 2)
      text += static_cast<char>(std::stoi(line.substr(i, 2), nullptr, 16));
    EXPECT_NO_THROW(accepted += exercise_parsers(text) > 0 ? 1 : 0) << line;
  }
  EXPECT_GT(accepted, 20);
  EXPECT_GT(inputs - accepted, 20);
}

}  // namespace
}  // namespace everyn::test
