// What the tests of real claims share.
#pragma once

#include "cli/claims.hpp"
#include "coverage/regions.hpp"
#include "support/properties.hpp"
#include "sweep/driver.hpp"

namespace everyn::test {

inline ClaimRequest with_formula(std::string claim, std::string formula,
                                 Parameters parameters = {}) {
  return {std::move(claim), std::move(parameters), {CandidateKind::formula, std::move(formula)}};
}

inline Coverage sweep(const ClaimRequest& request, Range range, unsigned threads = 2) {
  return sweep_inputs(cli::make_claim(request), Inputs::range(range), {.threads = threads});
}

/// Whether a proof found the same count, list and regions as a sweep of the range.
inline bool same_failures(const proofs::Result& proved, const Coverage& swept, Range range) {
  const Consensus consensus(swept);
  const auto regions =
      failing_regions(consensus, Inputs::range(range).spec(), range, level_for_tiles(range.size()));
  return proved.failing == consensus.tally().mismatches &&
         proved.smallest == consensus.mismatches() &&
         std::ranges::equal(proved.regions, regions, [](const Region& a, const Region& b) {
           return a.values == b.values && a.mismatches == b.mismatches && a.first == b.first;
         });
}

/// A random formula in n.
inline std::string any_formula(int depth) {
  const auto pick = [](const std::vector<std::string>& choices) {
    return choices[any_in(0, choices.size() - 1)];
  };
  if (depth == 0)
    return pick({"n", "n", "(n-1)", "0", "1", "3", "7", "64", "0xFFFFFFFFFFFFFFFF",
                 std::to_string(any_n()) + "u"});
  const std::string a = any_formula(depth - 1);
  const std::string b = any_formula(static_cast<int>(any_in(0, static_cast<u64>(depth - 1))));
  switch (any_in(0, 5)) {
    case 0:
      return pick({"popcount", "parity", "ctz", "clz", "bit_width", "-", "~", "!"}) + "(" + a + ")";
    case 1: return pick({"min", "max"}) + "(" + a + "," + b + ")";
    case 2: return "(" + a + "?" + b + ":" + any_formula(0) + ")";
    case 3: return "(" + a + pick({"*", "/", "%", "<<", ">>"}) + b + ")";
    default:
      return "(" + a +
             pick({"+", "- ", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"}) + b +
             ")";
  }
}

}  // namespace everyn::test
