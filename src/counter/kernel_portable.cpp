// The bit-sliced game on plain 64-bit words. The build turns auto-vectorisation off for this file.
#include <bit>

#include "counter/kernel.hpp"

namespace everyn::counter {
namespace {

struct Lanes {
  static constexpr std::size_t kWords = 1;
  u64 bits;

  static Lanes load(const u64* words) { return {*words}; }
  static Lanes filled(u64 word) { return {word}; }
  static u64 count_ones(const u64* words) { return popcount(*words); }
  void store(u64* words) const { *words = bits; }

  [[maybe_unused]] friend Lanes operator&(Lanes a, Lanes b) { return {a.bits & b.bits}; }
  friend Lanes operator|(Lanes a, Lanes b) { return {a.bits | b.bits}; }
  friend Lanes operator^(Lanes a, Lanes b) { return {a.bits ^ b.bits}; }
  friend Lanes and_not(Lanes a, Lanes b) { return {a.bits & ~b.bits}; }
};

#include "counter/sliced-inl.hpp"

using Network = TwoInputLogic;

#include "counter/batches-inl.hpp"

}  // namespace

Kernel portable_kernel() { return sliced_kernel<Lanes>("portable"); }

}  // namespace everyn::counter
