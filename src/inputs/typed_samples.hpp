// Edges and random draws for inputs that have a type: floats, signed integers and several
// arguments. Ledgers hold indices into both, so neither may ever change.
#pragma once

#include "inputs/job.hpp"

namespace everyn {

/// The N in `range` whose arguments are all edge values of their types, ascending. With several
/// arguments the lists are thinned until they have at most 2^21 combinations.
std::vector<u64> typed_edges(const ClaimInfo& claim, Range range);

/// The N in `range` that 64 random bits stand for. A float's bit patterns are drawn evenly. An
/// integer's bit length is, and then a value of that length, so that small ones turn up too.
u64 typed_draw(const Axes& axes, Range range, u64 bits);

/// A bit length drawn evenly from those in `range`, then a value of that length.
u64 draw_by_length(Range range, u64 bits);

/// Maps 64 random bits evenly onto the range.
constexpr u64 draw_evenly(Range range, u64 bits) {
  return range.first + static_cast<u64>(bits * range.size() >> 64U);
}

}  // namespace everyn
