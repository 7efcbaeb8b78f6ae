// What a proof is asked, and what it finds.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "model/mismatch.hpp"
#include "formula/expression.hpp"

namespace everyn::proof {

inline constexpr int kMaxNodes = 4'000'000;

struct Request {
  Range range;
  std::optional<formula::Expression> formula{};
  std::size_t max_listed = kDefaultListed;
  int max_nodes = kMaxNodes;
};

struct Conclusion {
  std::string statement;
  bool holds = false;
};

struct Result {
  std::vector<Conclusion> conclusions{};
  Count failing = 0;  ///< The exact number of N at which any statement fails.
  std::vector<Mismatch> smallest{};
};

/// Nothing was decided.
class TooHard : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace everyn::proof
