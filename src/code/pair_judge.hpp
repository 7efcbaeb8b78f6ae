// Whether two results agree. It measures with the library's own code, so a sample and a sweep judge
// an input alike.
#pragma once

#include <memory>

#include "code/function_pair.hpp"
#include "code/protocol.hpp"
#include "library/measure.hpp"

namespace everyn::code {

class PairJudge {
 public:
  explicit PairJudge(const FunctionPair& pair);

  /// Each result is two words that start with its bytes. The failure has no keys yet.
  std::optional<FailingInput> failure(const u64* expected, const u64* actual);

 private:
  UserCheck check_;
  std::unique_ptr<Measurements> measured_ = std::make_unique<Measurements>();
};

}  // namespace everyn::code
