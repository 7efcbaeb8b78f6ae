// Collatz trajectories in exact arithmetic: 64 bits while they last, then 128, then unbounded.
#pragma once

#include <span>

#include "base/types.hpp"

namespace everyn::games {

struct CollatzSteps {
  u64 odd = 0;
  u64 even = 0;

  friend bool operator==(CollatzSteps, CollatzSteps) = default;
};

/// One step at a time, from x >= 1 down to 1.
CollatzSteps collatz_plain(u128 x);

/// The same for each start, with runs of halvings taken at once and several starts in flight.
void collatz_many(std::span<const u64> starts, std::span<CollatzSteps> steps);

/// bit_width(3^odd * n - 1), the conjectured number of even steps.
u64 collatz_closed_form(u64 n, u64 odd);

/// The same by unbounded arithmetic alone.
u64 collatz_closed_form_plain(u64 n, u64 odd);

}  // namespace everyn::games
