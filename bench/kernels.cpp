#include "base/tuning.hpp"
#include "counter/group.hpp"
#include "measure.hpp"

namespace everyn::bench {
namespace {

// The same for all, because a plain loop takes longer over longer games.
constexpr u64 kValues = 1U << 20U;

// The baselines get the CPU's bit-counting instructions, as the kernels get its vectors.
EVERYN_FOR_EACH_CPU u64 smear_loop(Range values) { return plain_loop<SmearMove>(values); }
EVERYN_FOR_EACH_CPU u64 clz_loop(Range values) { return plain_loop<ClzMove>(values); }

#ifdef __x86_64__
// One logic operation for each value, in twelve independent chains: four units of two cycles each
// need more than eight to stay full.
#define EVERYN_LOGIC_LOOP(values, instruction)                                                     \
  for (auto left = static_cast<u64>((values).size()); left >= 96; left -= 96) {                    \
    asm volatile(".rept 8\n .irp r,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction "\n .endr\n .endr"     \
                 :                                                                                 \
                 :                                                                                 \
                 : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
                   "xmm10", "xmm11");                                                              \
  }                                                                                                \
  asm volatile("vzeroupper")

u64 avx2_logic(Range values) {
  EVERYN_LOGIC_LOOP(values, "vpxor %%ymm12, %%ymm\\r, %%ymm\\r");
  return values.first;
}

u64 avx512_logic(Range values) {
  EVERYN_LOGIC_LOOP(values, "vpternlogq $0x96, %%zmm12, %%zmm13, %%zmm\\r");
  return values.first;
}
#endif

}  // namespace

void add_kernel_benchmarks() {
  measure("loop/smear", kValues, smear_loop);
  measure("loop/clz", kValues, clz_loop);
  for (const counter::Kernel& kernel : counter::available_kernels()) {
    for (const auto question : {counter::Question::moves, counter::Question::winner}) {
      measure("kernel/" + counter::claim_info(question).name + "/" + std::string(kernel.name),
              kValues,
              [&kernel, question](Range values) { return bare_kernel(kernel, question, values); });
    }
    if (kernel.moves.short_scan == nullptr) continue;
    counter::Kernel shortened = kernel;
    shortened.moves.scan = kernel.moves.short_scan;
    measure("short-scan/" + std::string(kernel.name), kValues, [shortened](Range values) {
      return bare_kernel(shortened, counter::Question::moves, values);
    });
  }
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) measure("peak/avx2", 1U << 24U, avx2_logic);
  if (__builtin_cpu_supports("avx512f")) measure("peak/avx512", 1U << 24U, avx512_logic);
#endif
}

}  // namespace everyn::bench
