#include "formula/division.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cstring>

#include "base/divisor.hpp"

namespace everyn::formula {
namespace {

#ifdef __x86_64__
namespace avx2 {
#define EVERYN_TARGET [[gnu::target("avx2")]]
using Words = u64 __attribute__((vector_size(32)));
using Halves = std::uint32_t __attribute__((vector_size(32)));

EVERYN_TARGET Words product_of_low_halves(Words a, Words b) {
  return Words(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}

#include "formula/division-inl.hpp"
#undef EVERYN_TARGET
}  // namespace avx2

namespace avx512 {
#define EVERYN_TARGET [[gnu::target("avx512f")]]
using Words = u64 __attribute__((vector_size(64)));
using Halves = std::uint32_t __attribute__((vector_size(64)));

// With a mask that keeps all, because GCC 12 warns of its own code in the form without one.
EVERYN_TARGET Words product_of_low_halves(Words a, Words b) {
  return Words(_mm512_maskz_mul_epu32(0xFF, __m512i(a), __m512i(b)));
}

#include "formula/division-inl.hpp"  // NOLINT(readability-duplicate-include)
#undef EVERYN_TARGET
}  // namespace avx512
#endif

template <bool kRemainder>
void divide_all(std::span<const u64> values, u64 by, u64* out) {
  std::size_t done = 0;
#ifdef __x86_64__
  // Each narrower loop takes what the one before has left.
  if (by <= low_mask(30) && __builtin_cpu_supports("avx512f"))
    done = avx512::divide_in_vectors<kRemainder>(values, by, out);
  if (by <= low_mask(30) && __builtin_cpu_supports("avx2"))
    done += avx2::divide_in_vectors<kRemainder>(values.subspan(done), by, out + done);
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
