#include "cli/claims.hpp"
#include "measure.hpp"

namespace everyn::bench {
namespace {

// Collatz values climb, so they start low enough for the plain loop's 64 bits.
Range collatz_values(Range values) {
  return {values.first >> 24U, (values.first >> 24U) + values.last - values.first};
}

u64 collatz_step_by_step(Range values) {
  u64 steps = 0;
  for_each_value(collatz_values(values), [&](u64 x) {
    for (; x != 1; x = x % 2 == 1 ? 3 * x + 1 : x / 2) ++steps;
  });
  return steps;
}

}  // namespace

void add_game_benchmarks() {
  measure("game/subtraction-pass", 1U << 18U,
          [claim = cli::make_built_in_claim({"subtraction-pass"})](Range values) {
            return bare_checker(*claim->checker(), values);
          });
  measure("game/collatz", 1U << 14U, [claim = cli::make_built_in_claim({"collatz"})](Range values) {
    return bare_checker(*claim->checker(), collatz_values(values));
  });
  measure("loop/collatz", 1U << 14U, collatz_step_by_step);
}

}  // namespace everyn::bench
