// Edges and random draws for inputs that have a type: floats, signed integers and several
// arguments. Ledgers hold indices into both, so neither may ever change.
#pragma once

#include "base/mix.hpp"
#include "inputs/job.hpp"

namespace everyn {

/// The inputs whose arguments are all edge values of their types, ascending. With several arguments
/// the lists are thinned until they have at most 2^21 combinations.
class EdgeCombinations {
 public:
  explicit EdgeCombinations(const Axes& axes);

  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] Keys at(u64 index) const;

 private:
  std::vector<std::vector<u64>> lists_;
  u64 size_ = 1;
};

/// The N of those in `range`, ascending.
std::vector<u64> typed_edges(const ClaimInfo& claim, Range range);

/// The N in `range` that 64 random bits stand for. A float's bit patterns are drawn evenly. An
/// integer's bit length is, and then a value of that length, so that small ones turn up too.
u64 typed_draw(const Axes& axes, Range range, u64 bits);

/// The same for inputs that have no N.
Keys drawn_keys(const Axes& axes, u64 bits);

/// A bit length drawn evenly from those in `range`, then a value of that length.
u64 draw_by_length(Range range, u64 bits);

/// Maps 64 random bits evenly onto the range.
constexpr u64 draw_evenly(Range range, u64 bits) {
  return range.first + static_cast<u64>(bits * range.size() >> 64U);
}

/// A stream of random numbers.
class Draws {
 public:
  explicit Draws(u64 seed) : state_(mix(seed)) {}

  u64 bits() { return mix(state_++); }
  u64 within(Range range) { return draw_evenly(range, bits()); }
  std::size_t below(std::size_t count) { return within({0, count - 1}); }

 private:
  u64 state_;
};

}  // namespace everyn
