// Each loop is written for one 64-bit word at a time, and the compiler makes vectors of it.
#include "formula/gate_loops.hpp"

#include "base/tuning.hpp"

namespace everyn::formula {
namespace {

using Places = std::span<u64* const>;

constexpr std::size_t kPlaneWords = std::tuple_size_v<Plane>;

// Unrolled only by four, so that GCC first makes vectors of the loop. Unrolled whole, it would load
// every input before the first store, and spill.
template <class Work>
void for_each_word(Work work) {
  EVERYN_INDEPENDENT_ROUNDS
#pragma GCC unroll 4
  for (std::size_t w = 0; w < kPlaneWords; ++w) work(w);
}

template <std::size_t kInputs, class Logic>
void run_small_gates(Places in, Places out, Logic logic) {
  for (std::size_t gate = 0; gate < out.size(); ++gate) {
    const u64* const a = in[kInputs * gate];
    const u64* const b = in[kInputs * gate + 1];
    const u64* const c = in[kInputs * gate + kInputs - 1];
    u64* const result = out[gate];
    for_each_word([=](std::size_t w) { result[w] = logic(a[w], b[w], c[w]); });
  }
}

constexpr u64 select(u64 condition, u64 yes, u64 no) { return no ^ (condition & (yes ^ no)); }
constexpr u64 carry_of(u64 a, u64 b, u64 c) { return select(a ^ b, c, a); }
constexpr u64 borrow_of(u64 a, u64 b, u64 c) { return select(a ^ b, b, c); }

void run_adders(Places in, Places out) {
  for (std::size_t gate = 0; gate < out.size() / 2; ++gate) {
    const u64* const a = in[3 * gate];
    const u64* const b = in[3 * gate + 1];
    const u64* const c = in[3 * gate + 2];
    u64* const sum = out[2 * gate];
    u64* const carry = out[2 * gate + 1];
    for_each_word([=](std::size_t w) {
      const std::array bits{a[w], b[w], c[w]};
      sum[w] = bits[0] ^ bits[1] ^ bits[2];
      carry[w] = carry_of(bits[0], bits[1], bits[2]);
    });
  }
}

void run_any(Places in, u64* out) {
  Plane found{};
  for (const u64* const bits : in) for_each_word([&](std::size_t w) { found[w] |= bits[w]; });
  for_each_word([&](std::size_t w) { out[w] = found[w]; });
}

template <auto kNextCarry>
void run_ripple(Places in, Places out) {
  Plane carry{};
  for (std::size_t k = 0; k < in.size() / 2; ++k) {
    const u64* const a = in[2 * k];
    const u64* const b = in[2 * k + 1];
    u64* const sum = out[k];
    for_each_word([&](std::size_t w) {
      const std::array bits{a[w], b[w], carry[w]};
      sum[w] = bits[0] ^ bits[1] ^ bits[2];
      carry[w] = kNextCarry(bits[0], bits[1], bits[2]);
    });
  }
  u64* const last = out.back();
  for_each_word([&](std::size_t w) { last[w] = carry[w]; });
}

// Bit k of a number, for 64 lanes.
template <std::size_t kBits>
using Number = std::array<u64, kBits>;

// The ones among 2^kBits - 1 inputs: those of two halves, and one more that serves as a carry.
template <std::size_t kBits>
[[gnu::always_inline]] inline Number<kBits> ones_among(u64* const* in, std::size_t w) {
  Number<kBits> ones;
  ones[0] = in[0][w];
  if constexpr (kBits > 1) {
    const Number<kBits - 1> a = ones_among<kBits - 1>(in + 1, w);
    const Number<kBits - 1> b = ones_among<kBits - 1>(in + (1U << (kBits - 1)), w);
#pragma GCC unroll 8
    for (std::size_t k = 0; k + 1 < kBits; ++k) {
      ones[k + 1] = carry_of(a[k], b[k], ones[k]);
      ones[k] ^= a[k] ^ b[k];
    }
  }
  return ones;
}

Number<kBitsOfACount> ones_of_word(u64* const* in, std::size_t w) {
  const auto of_63 = ones_among<kBitsOfACount - 1>(in + 1, w);
  Number<kBitsOfACount> ones;
  u64 carry = in[0][w];
#pragma GCC unroll 8
  for (std::size_t k = 0; k < of_63.size(); ++k) {
    ones[k] = of_63[k] ^ carry;
    carry &= of_63[k];
  }
  ones.back() = carry;
  return ones;
}

// The complement of the count of trailing zeros among 2^(kBits-1) inputs, which saves inverting on
// the way. Its top bit says that there is a one at all; without that, the others mean nothing.
template <std::size_t kBits>
[[gnu::always_inline]] inline Number<kBits> first_one_among(u64* const* in, std::size_t w) {
  if constexpr (kBits == 1) {
    return {in[0][w]};
  } else {
    const Number<kBits - 1> lower = first_one_among<kBits - 1>(in, w);
    const Number<kBits - 1> upper = first_one_among<kBits - 1>(in + (1U << (kBits - 2)), w);
    Number<kBits> whole;
#pragma GCC unroll 8
    for (std::size_t k = 0; k + 2 < kBits; ++k) whole[k] = select(lower.back(), lower[k], upper[k]);
    whole[kBits - 2] = lower.back();
    whole.back() = lower.back() | upper.back();
    return whole;
  }
}

Number<kBitsOfACount> trailing_zeros_of_word(u64* const* in, std::size_t w) {
  Number<kBitsOfACount> zeros = first_one_among<kBitsOfACount>(in, w);
#pragma GCC unroll 8
  for (std::size_t k = 0; k + 1 < kBitsOfACount; ++k) zeros[k] = zeros.back() & ~zeros[k];
  zeros.back() = ~zeros.back();
  return zeros;
}

template <auto kCountOfWord>
void run_count(Places in, Places out) {
  EVERYN_INDEPENDENT_ROUNDS
#pragma GCC unroll 1
  for (std::size_t w = 0; w < kPlaneWords; ++w) {
    const Number<kBitsOfACount> count = kCountOfWord(in.data(), w);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kBitsOfACount; ++k) out[k][w] = count[k];
  }
}

}  // namespace

EVERYN_FOR_WIDEST_VECTORS void run_steps(std::span<const Step<u64*>> steps) {
  for (const Step<u64*>& step : steps) {
    const Places in = step.inputs;
    const Places out = step.outputs;
    const auto of_two = [&](auto logic) {
      run_small_gates<2>(in, out, [=](u64 a, u64 b, u64 /*b again*/) { return logic(a, b); });
    };
    switch (step.kind) {
      case GateKind::both: of_two(std::bit_and()); break;
      case GateKind::either: of_two(std::bit_or()); break;
      case GateKind::differ: of_two(std::bit_xor()); break;
      case GateKind::first_only: of_two([](u64 a, u64 b) { return a & ~b; }); break;
      case GateKind::choice:
        run_small_gates<3>(in, out, [](u64 a, u64 b, u64 c) { return select(a, b, c); });
        break;
      case GateKind::adder: run_adders(in, out); break;
      case GateKind::any: run_any(in, out[0]); break;
      case GateKind::add: run_ripple<carry_of>(in, out); break;
      case GateKind::subtract: run_ripple<borrow_of>(in, out); break;
      case GateKind::count_ones: run_count<ones_of_word>(in, out); break;
      case GateKind::trailing_zeros: run_count<trailing_zeros_of_word>(in, out); break;
    }
  }
}

std::size_t cost_of(const Step<std::size_t>& step) {
  // The first gate of a step usually waits for the stores of the step before.
  constexpr std::size_t kWait = 12;
  const bool counts = step.kind == GateKind::count_ones || step.kind == GateKind::trailing_zeros;
  return kWait + (counts ? 5 : 2) * step.inputs.size() + 3 * step.outputs.size();
}

}  // namespace everyn::formula
