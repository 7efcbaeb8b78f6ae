#include "guard/code_segments.hpp"

#include <link.h>
#include <ucontext.h>

#include <span>
#include <vector>

namespace everyn {
namespace {

// The executable's come first.
std::vector<Range> code_segments() {
  std::vector<Range> segments;
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
        for (const auto& header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (header.p_type != PT_LOAD || (header.p_flags & PF_X) == 0) continue;
          const u64 start = object->dlpi_addr + header.p_vaddr;
          static_cast<std::vector<Range>*>(found)->push_back({start, start + header.p_memsz - 1});
        }
        return 0;
      },
      &segments);
  return segments;
}

}  // namespace

Range code_of_program() { return code_segments().front(); }

Range code_around(const void* function) {
  const auto address = reinterpret_cast<std::uintptr_t>(function);
  for (const Range segment : code_segments()) {
    if (segment.contains(address)) return segment;
  }
  return {address, address};
}

u64 interrupted_address([[maybe_unused]] const void* context) {
#ifdef __x86_64__
  return static_cast<u64>(static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP]);
#elif defined(__aarch64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc;
#else
  return 0;
#endif
}

}  // namespace everyn
