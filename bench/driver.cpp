#include "cli/claims.hpp"
#include "measure.hpp"
#include "os/resources.hpp"

namespace everyn::bench {

void add_driver_benchmarks() {
  const auto sweep = [](const ClaimRequest& request, unsigned threads) {
    return [claim = cli::make_claim(request), threads](Range values) {
      return sweep_inputs(claim, Inputs::range(values), {.threads = threads}).sum().digest.value();
    };
  };
  for (unsigned threads = 1; threads <= usable_threads(); ++threads) {
    measure("driver/threads:" + std::to_string(threads), u64{threads} << 30U, sweep({}, threads));
  }
  measure("formula/three-operations", 1U << 28U,
          sweep({.candidate = {CandidateKind::formula, "popcount(n) + ctz(n) - 1"}}, 1));
  measure("formula/with-division", 1U << 26U,
          sweep({.candidate = {CandidateKind::formula, "popcount(n / 7 * 7 + n % 7 - 1)"}}, 1));
}

}  // namespace everyn::bench
