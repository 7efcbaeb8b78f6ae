#include "formula/division.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>

#include "base/divisor.hpp"

namespace everyn::formula {
namespace {

#ifdef __x86_64__
using FourWords = u64 __attribute__((vector_size(32)));

[[gnu::target("avx2")]] FourWords product_of_low_halves(FourWords a, FourWords b) {
  return FourWords(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}

// All ones where a > b. Both are below 2^63.
[[gnu::target("avx2")]] FourWords where_above(FourWords a, FourWords b) {
  return FourWords(_mm256_cmpgt_epi64(__m256i(a), __m256i(b)));
}

// Both are below 2^32, so a difference that would be negative wraps to more than `a`.
[[gnu::target("avx2")]] FourWords less_if_it_fits(FourWords a, FourWords b) {
  return FourWords(_mm256_min_epu32(__m256i(a), _mm256_sub_epi32(__m256i(a), __m256i(b))));
}

// Divisor's estimate, from three of its four partial products. It falls short of the quotient by at
// most three, so what is left is below four times the divisor, and fits in 32 bits. Returns how
// many values it has done.
template <bool kRemainder>
[[gnu::target("avx2")]] std::size_t divide_in_fours(std::span<const u64> values, u64 by, u64* out) {
  const FourWords divisor = FourWords{} + by;
  const FourWords reciprocal = FourWords{} + kMaxU64 / by;
  std::size_t done = 0;
  for (; done + 4 <= values.size(); done += 4) {
    FourWords x;
    std::memcpy(&x, &values[done], sizeof x);
    const FourWords estimate = product_of_low_halves(x >> 32U, reciprocal >> 32U) +
                               (product_of_low_halves(x >> 32U, reciprocal) >> 32U) +
                               (product_of_low_halves(x, reciprocal >> 32U) >> 32U);
    const FourWords rest = (x - product_of_low_halves(estimate, divisor)) & low_mask(32);
    const FourWords result =
        kRemainder ? less_if_it_fits(less_if_it_fits(rest, 2 * divisor), divisor)
                   : estimate - where_above(rest, divisor - 1) -
                         where_above(rest, 2 * divisor - 1) - where_above(rest, 3 * divisor - 1);
    std::memcpy(out + done, &result, sizeof result);
  }
  return done;
}
#endif

template <bool kRemainder>
void divide_all(std::span<const u64> values, u64 by, u64* out) {
  std::size_t done = 0;
#ifdef __x86_64__
  if (by <= low_mask(30) && __builtin_cpu_supports("avx2"))
    done = divide_in_fours<kRemainder>(values, by, out);
#endif
  const Divisor divisor(by);
  const std::size_t size = values.size();
#pragma GCC unroll 4
  for (std::size_t i = done; i < size; ++i)
    out[i] = kRemainder ? divisor.remainder(values[i]) : divisor.divide(values[i]);
}

}  // namespace

void divide_column(std::span<const u64> values, u64 by, u64* out) {
  divide_all<false>(values, by, out);
}

void reduce_column(std::span<const u64> values, u64 by, u64* out) {
  divide_all<true>(values, by, out);
}

}  // namespace everyn::formula
