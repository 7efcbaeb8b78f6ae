#pragma once

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <ostream>
#include <string>

#include "cli/claims.hpp"
#include "sweep/driver.hpp"

namespace everyn {

inline std::ostream& operator<<(std::ostream& out, Range range) {
  return out << range.first << ".." << range.last;
}

namespace test {

using testing::ElementsAre;
using testing::HasSubstr;

/// RapidCheck's own integers start small; these use all their bits from the first case.
inline u64 any_u64() { return *rc::gen::resize(100, rc::gen::arbitrary<u64>()); }
inline u64 any_in(u64 first, u64 last) {
  return first + static_cast<u64>(any_u64() % Range{first, last}.size());
}

/// Of any bit length, often beside a power of two or at the very top.
inline u64 any_n() {
  const u64 bits = low_mask(static_cast<unsigned>(any_in(1, 64)));
  return std::max<u64>(
      1, any_in(0, 1) == 0 ? any_u64() & bits : bits - std::min(bits, any_in(0, 3000)));
}

inline Range any_range(u64 max_size) {
  const u64 first = any_n();
  return {first, first + std::min(kMaxU64 - first, any_in(0, max_size - 1))};
}

template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const BadInput& refusal) {
    return refusal.what();
  }
  return "accepted";
}

inline ClaimRequest with_formula(std::string claim, std::string formula,
                                 Parameters parameters = {}) {
  return {std::move(claim), std::move(parameters), {CandidateKind::formula, std::move(formula)}};
}

inline Coverage sweep(const ClaimRequest& request, Range range, unsigned threads = 2) {
  return sweep_inputs(cli::make_claim(request), Inputs::range(range), {.threads = threads});
}

inline std::vector<u64> failing_n(const std::vector<Mismatch>& mismatches) {
  std::vector<u64> values(mismatches.size());
  std::ranges::transform(mismatches, values.begin(), &Mismatch::n);
  return values;
}

inline std::vector<u64> failing_n(const Coverage& coverage) {
  return failing_n(coverage.mismatches().items());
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

}  // namespace test
}  // namespace everyn
