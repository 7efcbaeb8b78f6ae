// For which floats is expf not correctly rounded? MPFR can say, but takes microseconds for each. So
// the reference asks it only where a double is too close to halfway between two floats to decide.
#include <mpfr.h>

#include <cmath>
#include <everyn/everyn.hpp>

namespace {

// The result is rounded to odd, in 53 bits. Rounding that to a float is then the same as rounding
// the exact value, also where the float is subnormal.
double exp_by_mpfr(float x) {
  mpfr_t value;
  mpfr_init2(value, 53);
  mpfr_set_flt(value, x, MPFR_RNDN);
  const bool inexact = mpfr_exp(value, value, MPFR_RNDZ) != 0;
  const double truncated = mpfr_get_d(value, MPFR_RNDZ);
  mpfr_clear(value);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(truncated) | (inexact ? 1U : 0U));
}

float correctly_rounded_exp(float x) {
  // It trusts the double exp to be within 2^-40 of the truth, which is 4,096 of its ULPs.
  const double estimate = std::exp(double{x});
  const auto low = static_cast<float>(estimate * (1 - 0x1p-40));
  const auto high = static_cast<float>(estimate * (1 + 0x1p-40));
  return low == high || std::isnan(x) ? low : static_cast<float>(exp_by_mpfr(x));
}

}  // namespace

int main(int argc, char** argv) {
  const everyn::Check check("expf-rounding", everyn::all<float>(), correctly_rounded_exp,
                            [](float x) { return std::exp(x); });
  return everyn::main(argc, argv, check);
}
