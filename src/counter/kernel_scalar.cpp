// One game at a time, by the plain rules.
#include "counter/kernel.hpp"

namespace everyn::counter {
namespace {

template <Question kQuestion>
struct ScalarKernel {
  struct Values {
    u64 simulated;
    u64 closed_form;
  };

  static Values play(u64 n, const InjectedFault& fault) {
    Values values{answer(kQuestion, simulate(n)), answer(kQuestion, closed_form(n))};
    if (n == fault.n)
      (fault.in_simulator ? values.simulated : values.closed_form) ^= u64{1} << fault.plane;
    return values;
  }

  static void put(LaneValues& values, std::size_t lane, u64 value) {
    for (std::size_t k = 0; k < kCountPlanes; ++k)
      values.planes[k][lane / 64] |= (value >> k & 1U) << (lane % 64);
  }

  static void put(Trace& trace, std::size_t lane, Values values) {
    put(trace.simulated, lane, values.simulated);
    put(trace.closed_form, lane, values.closed_form);
  }

  static Scan scan(Range range, const InjectedFault& fault, LaneValues& last_group) {
    Scan scan;
    last_group = {};
    for_each_value(range, [&](u64 n) {
      const Values values = play(n, fault);
      if (range.last - n < kGroupSize) put(last_group, n % kGroupSize, values.simulated);
      scan.sum += values.simulated;
      scan.louise_wins += values.simulated & 1U;
      scan.all_agree &= values.simulated == values.closed_form;
    });
    return scan;
  }

  static Sums simulate_groups(Range range, const InjectedFault& fault,
                              std::span<LaneValues> groups) {
    Sums sums;
    for_each_aligned_piece(range, kGroupBits, [&](Range group) {
      const Scan one = scan(group, fault, groups[(group.first - range.first) / kGroupSize]);
      sums = {sums.sum + one.sum, sums.louise_wins + one.louise_wins};
    });
    return sums;
  }

  static void trace_range(Range range, const InjectedFault& fault, Trace& trace) {
    trace = {};
    for_each_value(range, [&](u64 n) { put(trace, n % kGroupSize, play(n, fault)); });
  }

  static void trace_list(std::span<const u64> list, const InjectedFault& fault, Trace& trace) {
    trace = {};
    for (std::size_t lane = 0; lane < list.size(); ++lane)
      put(trace, lane, play(list[lane], fault));
  }

  static constexpr KernelFunctions kFunctions{scan, trace_range, trace_list, simulate_groups};
};

}  // namespace

Kernel scalar_kernel() {
  return {"scalar", ScalarKernel<Question::moves>::kFunctions,
          ScalarKernel<Question::winner>::kFunctions};
}

}  // namespace everyn::counter
