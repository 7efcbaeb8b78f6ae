// The bit-sliced game on SIMD vectors. Highway includes this file again for each instruction set.
#include <bit>

#include "counter/kernel.hpp"

// With a high -march, Highway would by default compile only the best target, which has no kernel.
#ifndef HWY_COMPILE_ALL_ATTAINABLE
#define HWY_COMPILE_ALL_ATTAINABLE
#endif

// Highway 1.0 then insists on the baseline's own target, which it leaves out unless it is asked.
#if defined(__AVX512VBMI2__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "counter/kernel_simd.cpp"
#include <hwy/foreach_target.h>
// after foreach_target.h
#include <hwy/highway.h>

#if HWY_TARGET & (HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON)
HWY_BEFORE_NAMESPACE();
namespace everyn::counter::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct OneVector {
  using Tag = hn::ScalableTag<u64>;
  static constexpr std::size_t kWords = hn::MaxLanes(Tag());

  hn::Vec<Tag> bits;

  OneVector() = default;
  explicit OneVector(hn::Vec<Tag> vector) : bits(vector) {}

  // Written out because GCC copies a trivial struct of this size in 16-byte pieces, which stalls
  // the wide loads that follow and makes the kernel ten times slower.
  // NOLINTBEGIN(modernize-use-equals-default,bugprone-unhandled-self-assignment)
  OneVector(const OneVector& other) { bits.raw = other.bits.raw; }
  OneVector& operator=(const OneVector& other) {
    bits.raw = other.bits.raw;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default,bugprone-unhandled-self-assignment)

  static OneVector load(const u64* words) { return OneVector(hn::LoadU(Tag(), words)); }
  static OneVector filled(u64 word) { return OneVector(hn::Set(Tag(), word)); }
  void store(u64* words) const { hn::StoreU(bits, Tag(), words); }

  static u64 count_ones(const u64* words) {
#if HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64
    // Arm counts bits only in vectors, so a word at a time would take twice the operations.
    return vaddvq_u8(vcntq_u8(vreinterpretq_u8_u64(vld1q_u64(words))));
#else
    u64 ones = 0;
    for (std::size_t w = 0; w < kWords; ++w) ones += popcount(words[w]);
    return ones;
#endif
  }
};

inline OneVector operator&(const OneVector& a, const OneVector& b) {
  return OneVector(hn::And(a.bits, b.bits));
}
inline OneVector operator|(const OneVector& a, const OneVector& b) {
  return OneVector(hn::Or(a.bits, b.bits));
}
inline OneVector operator^(const OneVector& a, const OneVector& b) {
  return OneVector(hn::Xor(a.bits, b.bits));
}
inline OneVector and_not(const OneVector& a, const OneVector& b) {
  return OneVector(hn::AndNot(b.bits, a.bits));
}

/// Each walk is one long chain of dependent operations. A second chain beside it fills the units
/// that the first leaves idle.
struct TwoVectors {
  static constexpr std::size_t kHalf = OneVector::kWords;
  static constexpr std::size_t kWords = 2 * kHalf;

  OneVector low;
  OneVector high;

  static TwoVectors load(const u64* words) {
    return {OneVector::load(words), OneVector::load(words + kHalf)};
  }
  static TwoVectors filled(u64 word) { return {OneVector::filled(word), OneVector::filled(word)}; }
  void store(u64* words) const {
    low.store(words);
    high.store(words + kHalf);
  }
  static u64 count_ones(const u64* words) {
    return OneVector::count_ones(words) + OneVector::count_ones(words + kHalf);
  }
};

inline TwoVectors operator&(const TwoVectors& a, const TwoVectors& b) {
  return {a.low & b.low, a.high & b.high};
}
inline TwoVectors operator|(const TwoVectors& a, const TwoVectors& b) {
  return {a.low | b.low, a.high | b.high};
}
inline TwoVectors operator^(const TwoVectors& a, const TwoVectors& b) {
  return {a.low ^ b.low, a.high ^ b.high};
}
inline TwoVectors and_not(const TwoVectors& a, const TwoVectors& b) {
  return {and_not(a.low, b.low), and_not(a.high, b.high)};
}

#include "counter/sliced-inl.hpp"

#if HWY_TARGET == HWY_AVX3
using Network = ThreeInputLogic;

template <unsigned kTable>
OneVector ternary(const OneVector& a, const OneVector& b, const OneVector& c) {
  return OneVector(
      hn::Vec512<u64>{_mm512_ternarylogic_epi64(a.bits.raw, b.bits.raw, c.bits.raw, kTable)});
}
template <unsigned kTable>
TwoVectors ternary(const TwoVectors& a, const TwoVectors& b, const TwoVectors& c) {
  return {ternary<kTable>(a.low, b.low, c.low), ternary<kTable>(a.high, b.high, c.high)};
}
#elif HWY_TARGET == HWY_NEON
using Network = SelectLogic;

inline OneVector choose(const OneVector& condition, const OneVector& yes, const OneVector& no) {
  return OneVector(hn::IfVecThenElse(condition.bits, yes.bits, no.bits));
}
inline TwoVectors choose(const TwoVectors& condition, const TwoVectors& yes, const TwoVectors& no) {
  return {choose(condition.low, yes.low, no.low), choose(condition.high, yes.high, no.high)};
}
#else
using Network = TwoInputLogic;
#endif

#include "counter/batches-inl.hpp"

// The winner's loop is short enough as it is, and Arm's cores seldom run two threads.
inline Kernel vector_kernel(std::string_view name) {
  Kernel kernel = sliced_kernel<TwoVectors>(name);
#if HWY_ARCH_X86
  kernel.moves.short_scan = SlicedKernel<CountBits, OneVector>::scan;
#endif
  return kernel;
}

}  // namespace everyn::counter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace everyn::counter {

std::vector<Kernel> simd_kernels() {
  std::vector<Kernel> kernels;
  const auto offer = [&](std::int64_t target, std::string_view name,
                         Kernel (*make)(std::string_view)) {
    if (make != nullptr && (hwy::SupportedTargets() & target) != 0) kernels.push_back(make(name));
  };
#if HWY_ARCH_X86
  static_assert((HWY_TARGETS & HWY_SSE4) != 0 && (HWY_TARGETS & HWY_AVX2) != 0,
                "Highway has left out the targets that the kernels are written for");
  offer(HWY_SSE4, "sse4", HWY_CHOOSE_SSE4(vector_kernel));
  // Highway 1.0 offers these even if the system has turned XSAVE off, and with it all of AVX.
  if (!__builtin_cpu_supports("avx2")) return kernels;
  offer(HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(vector_kernel));
  offer(HWY_AVX3, "avx512", HWY_CHOOSE_AVX3(vector_kernel));
#elif HWY_ARCH_ARM
  offer(HWY_NEON, "neon", HWY_CHOOSE_NEON(vector_kernel));
#endif
  return kernels;
}

}  // namespace everyn::counter
#endif
