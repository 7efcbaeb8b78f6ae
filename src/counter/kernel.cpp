#include "counter/kernel.hpp"

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::counter {

const std::vector<Kernel>& available_kernels() {
  static const std::vector<Kernel> kernels = [] {
    std::vector<Kernel> all = simd_kernels();
    all.insert(all.begin(), {scalar_kernel(), portable_kernel()});
    return all;
  }();
  return kernels;
}

const Kernel& find_kernel(std::string_view name) {
  if (name == "auto") return available_kernels().back();
  std::vector<std::string> choices{"auto"};
  for (const Kernel& kernel : available_kernels()) {
    if (kernel.name == name) return kernel;
    choices.emplace_back(kernel.name);
  }
  const bool known = name == "sse4" || name == "avx2" || name == "avx512" || name == "neon";
  throw BadInput("--kernel {}: {}; choose one of {}", quote(name),
                 known ? "this CPU cannot run it" : "no such kernel", joined(choices, ", "));
}

}  // namespace everyn::counter
