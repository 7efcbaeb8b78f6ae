// What a proof is asked, and what it finds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "coverage/regions.hpp"
#include "formula/expression.hpp"
#include "symbolic/too_hard.hpp"

namespace everyn::proofs {

struct Request {
  Range range;
  std::optional<formula::Expression> formula{};
  std::size_t max_listed = kDefaultListed;
  int max_nodes = symbolic::kMaxNodes;
};

struct Conclusion {
  std::string statement;
  bool holds = false;
};

struct Result {
  std::vector<Conclusion> conclusions{};
  Count failing = 0;  ///< The exact number of N at which any statement fails.
  std::vector<Mismatch> smallest{};
  std::vector<Region> regions{};
};

/// The N of one tile at which a statement fails.
struct FailingTile {
  Range values;  ///< The smallest and the largest.
  Count count = 0;
};

/// Says what is wrong at an N that a proof has found to fail.
using Describe = std::function<Mismatch(u64 n)>;

/// The same regions as a sweep of the range would give, from its failing tiles of `level`.
std::vector<Region> regions_of(const std::vector<FailingTile>& tiles, unsigned level,
                               const Describe& describe);

}  // namespace everyn::proofs
