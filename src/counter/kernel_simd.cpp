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

/// Two vectors side by side. Each walk is one long chain of dependent operations, and a second
/// chain fills the units that the first leaves idle.
struct Lanes {
  using Tag = hn::ScalableTag<u64>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kHalf = hn::MaxLanes(Tag());
  static constexpr std::size_t kWords = 2 * kHalf;

  Vector low;
  Vector high;

  Lanes() = default;
  Lanes(Vector first, Vector second) : low(first), high(second) {}

  // Written out because GCC copies a trivial struct of this size in 16-byte pieces, which stalls
  // the wide loads that follow and makes the kernel ten times slower.
  // NOLINTBEGIN(modernize-use-equals-default,bugprone-unhandled-self-assignment)
  Lanes(const Lanes& other) {
    low.raw = other.low.raw;
    high.raw = other.high.raw;
  }
  Lanes& operator=(const Lanes& other) {
    low.raw = other.low.raw;
    high.raw = other.high.raw;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default,bugprone-unhandled-self-assignment)

  static Lanes load(const u64* words) {
    return {hn::LoadU(Tag(), words), hn::LoadU(Tag(), words + kHalf)};
  }
  static Lanes filled(u64 word) { return {hn::Set(Tag(), word), hn::Set(Tag(), word)}; }
  void store(u64* words) const {
    hn::StoreU(low, Tag(), words);
    hn::StoreU(high, Tag(), words + kHalf);
  }
};

inline Lanes operator&(const Lanes& a, const Lanes& b) {
  return {hn::And(a.low, b.low), hn::And(a.high, b.high)};
}
inline Lanes operator|(const Lanes& a, const Lanes& b) {
  return {hn::Or(a.low, b.low), hn::Or(a.high, b.high)};
}
inline Lanes operator^(const Lanes& a, const Lanes& b) {
  return {hn::Xor(a.low, b.low), hn::Xor(a.high, b.high)};
}
inline Lanes operator~(const Lanes& a) { return {hn::Not(a.low), hn::Not(a.high)}; }
inline Lanes and_not(const Lanes& a, const Lanes& b) {
  return {hn::AndNot(b.low, a.low), hn::AndNot(b.high, a.high)};
}

#include "counter/sliced-inl.hpp"
// after the game
#include "counter/batches-inl.hpp"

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
  offer(HWY_SSE4, "sse4", HWY_CHOOSE_SSE4(sliced_kernel));
  offer(HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(sliced_kernel));
  offer(HWY_AVX3, "avx512", HWY_CHOOSE_AVX3(sliced_kernel));
#elif HWY_ARCH_ARM
  offer(HWY_NEON, "neon", HWY_CHOOSE_NEON(sliced_kernel));
#endif
  return kernels;
}

}  // namespace everyn::counter
#endif
