#include "os/cores.hpp"

#include <sched.h>

#include <array>

#include "base/errors.hpp"
#include "os/files.hpp"

namespace everyn {
namespace {

// One set holds 1,024 cores, and Linux can be built for eight times as many.
using CoreMask = std::array<cpu_set_t, 8>;

bool run_on(const std::vector<unsigned>& cores) {
  CoreMask mask{};
  for (const unsigned core : cores) CPU_SET_S(core, sizeof mask, mask.data());
  return ::sched_setaffinity(0, sizeof mask, mask.data()) == 0;
}

}  // namespace

std::vector<unsigned> allowed_cores() {
  CoreMask mask{};
  if (::sched_getaffinity(0, sizeof mask, mask.data()) != 0)
    throw RunError("cannot list the cores: {}", system_error_text());
  std::vector<unsigned> cores;
  const auto count = static_cast<std::size_t>(CPU_COUNT_S(sizeof mask, mask.data()));
  for (unsigned core = 0; cores.size() < count; ++core) {
    if (CPU_ISSET_S(core, sizeof mask, mask.data())) cores.push_back(core);
  }
  return cores;
}

unsigned present_core() { return static_cast<unsigned>(::sched_getcpu()); }

void leave_core(unsigned core) {
  if (present_core() != core) return;
  const std::vector<unsigned> all = allowed_cores();
  std::vector<unsigned> others = all;
  std::erase(others, core);
  if (!others.empty() && run_on(others)) run_on(all);
}

OnOneCore::OnOneCore(unsigned core) {
  if (!run_on({core})) throw RunError("cannot run on core {}: {}", core, system_error_text());
}

OnOneCore::~OnOneCore() { run_on(before_); }

}  // namespace everyn
