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
// One 256-bit XOR for each value, in eight independent chains.
u64 vector_logic(Range values) {
  for (auto left = static_cast<u64>(values.size()); left >= 64; left -= 64) {
    asm volatile(
        ".rept 8\n .irp r,0,1,2,3,4,5,6,7\n vpxor %%ymm8, %%ymm\\r, %%ymm\\r\n .endr\n .endr"
        :
        :
        : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7");
  }
  asm volatile("vzeroupper");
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
  if (__builtin_cpu_supports("avx2")) measure("peak/avx2", 1U << 24U, vector_logic);
#endif
}

}  // namespace everyn::bench
