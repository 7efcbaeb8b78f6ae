// Divides a vector of values at a time by a divisor below 2^30.
//
// division.cpp includes this once for each width, so there is no include guard. The namespace
// around it has `Words`, `Halves` and product_of_low_halves(), and EVERYN_TARGET is defined.

EVERYN_TARGET Halves least(Halves a, Halves b) { return a < b ? a : b; }

// A difference that would be negative wraps to more than `a`.
EVERYN_TARGET Halves less_if_it_fits(Halves a, Halves b) { return least(a, a - b); }

// Divisor's estimate, from three of its four partial products. It falls short of the quotient by at
// most three, so what is left is below four times the divisor, and fits in 32 bits. Returns how
// many values it has done.
template <bool kRemainder>
EVERYN_TARGET std::size_t divide_in_vectors(std::span<const u64> values, u64 by, u64* out) {
  constexpr std::size_t kLanes = sizeof(Words) / sizeof(u64);
  const Words reciprocal = Words{} + kMaxU64 / by;
  const auto divisor = Halves(Words{} + by);
  std::size_t done = 0;
  for (; done + kLanes <= values.size(); done += kLanes) {
    Words x;
    std::memcpy(&x, &values[done], sizeof x);
    const Words estimate = product_of_low_halves(x >> 32U, reciprocal >> 32U) +
                           (product_of_low_halves(x >> 32U, reciprocal) >> 32U) +
                           (product_of_low_halves(x, reciprocal >> 32U) >> 32U);
    const auto rest = Halves((x - product_of_low_halves(estimate, Words(divisor))) & low_mask(32));
    const Halves less_two = less_if_it_fits(rest, divisor + divisor);
    const Halves remainder = less_if_it_fits(less_two, divisor);
    const Halves shortfall =
        least(rest - less_two, Halves{} + 2) + least(less_two - remainder, Halves{} + 1);
    const Words result = kRemainder ? Words(remainder) : estimate + Words(shortfall);
    std::memcpy(out + done, &result, sizeof result);
  }
  return done;
}
