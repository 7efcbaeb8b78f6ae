#include <fstream>
#include "fuzz/readers.hpp"
#include "support/properties.hpp"

namespace everyn::test {
namespace {

TEST(FuzzCorpus, EveryKeptInputIsReadSoundlyOrRefused) {
  for (const std::string target : {"parsers", "ledger", "results"}) {
    std::ifstream corpus(EVERYN_FIXTURES "/fuzz-corpus/" + target + ".hex");
    int inputs = 0;
    int accepted = 0;
    for (std::string line; std::getline(corpus, line); ++inputs) {
      std::string text;
      for (std::size_t i = 0; i < line.size(); i += 2)
        text += static_cast<char>(std::stoi(line.substr(i, 2), nullptr, 16));
      EXPECT_NO_THROW(accepted += exercise(target, text) > 0 ? 1 : 0) << line;
    }
    EXPECT_GT(accepted, 5) << target;
    EXPECT_GT(inputs - accepted, 20) << target;
  }
}

}  // namespace
}  // namespace everyn::test
