// What one would write by hand instead of docs/examples/expf_mpfr.cpp: a loop that counts the
// floats from 1 to 4 whose expf is misrounded. It asks MPFR for no more bits than a float has.
#include <mpfr.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>

int main() {
  long misrounded = 0;
#pragma omp parallel reduction(+ : misrounded) default(none)
  {
    mpfr_set_emin(-148);
    mpfr_set_emax(128);
    mpfr_t value;
    mpfr_init2(value, 24);
#pragma omp for schedule(dynamic, 1 << 14)
    for (std::uint32_t bits = 0x3F800000; bits <= 0x40800000; ++bits) {
      const auto x = std::bit_cast<float>(bits);
      mpfr_set_flt(value, x, MPFR_RNDN);
      mpfr_subnormalize(value, mpfr_exp(value, value, MPFR_RNDN), MPFR_RNDN);
      misrounded += mpfr_get_flt(value, MPFR_RNDN) != std::exp(x) ? 1 : 0;
    }
    mpfr_clear(value);
  }
  std::printf("%ld\n", misrounded);
}
