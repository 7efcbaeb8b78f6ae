// What every test may use: generators for property tests, and a few short forms. It needs nothing
// above src/claim, so the driver's tests can be built alone under ThreadSanitizer.
#pragma once

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <ostream>
#include <string>

#include "base/errors.hpp"
#include "coverage/consensus.hpp"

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

inline std::vector<Mismatch> listed(const Coverage& coverage) {
  return Consensus(coverage).mismatches();
}

inline std::vector<u64> failing_n(const std::vector<Mismatch>& mismatches) {
  std::vector<u64> values(mismatches.size());
  std::ranges::transform(mismatches, values.begin(), &Mismatch::n);
  return values;
}

inline std::vector<u64> failing_n(const Coverage& coverage) { return failing_n(listed(coverage)); }

/// Whether they have the same blocks with the same results, whoever worked on them.
inline bool same_tiles(const Coverage& a, const Coverage& b) {
  return std::ranges::equal(a.tiles(), b.tiles(), [](const Tile& x, const Tile& y) {
    return x.indices == y.indices && x.tally == y.tally && x.agrees_with(y);
  });
}

}  // namespace test
}  // namespace everyn
