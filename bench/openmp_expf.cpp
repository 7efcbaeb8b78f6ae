// What one would write by hand instead of docs/examples/expf.cpp: a loop that finds the same
// largest error and its input. It keeps no histogram, digest or ledger.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>

namespace {

struct Worst {
  double error = 0;
  float input = 0;
};

double ulp_error(float actual, double reference) {
  if (!std::isfinite(actual) || std::isnan(reference)) {
    const bool both_nan = std::isnan(actual) && std::isnan(reference);
    return both_nan || actual == static_cast<float>(reference) ? 0 : HUGE_VAL;
  }
  // From the bits, as frexp() and ldexp() would make this rival much slower.
  const std::uint64_t exponent = std::clamp<std::uint64_t>(
      std::bit_cast<std::uint64_t>(reference) >> 52U & 2047U, 1023 - 126, 1023 + 127);
  return std::abs(actual - reference) * std::bit_cast<double>((2 * 1023 + 23 - exponent) << 52U);
}

}  // namespace

int main() {
  Worst worst;
#pragma omp declare reduction(worse:Worst : omp_out = \
                                  omp_in.error > omp_out.error ? omp_in : omp_out)
#pragma omp parallel for schedule(dynamic, 1 << 20) reduction(worse : worst) default(none)
  for (std::int64_t bits = 0; bits <= std::int64_t{UINT32_MAX}; ++bits) {
    const auto x = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const double error = ulp_error(std::exp(x), std::exp(double{x}));
    if (error > worst.error) worst = {error, x};
  }
  std::printf("%.6f %a\n", worst.error, double{worst.input});
}
