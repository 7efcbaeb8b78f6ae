// What a process has in its address space, as the kernel lists it.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "base/types.hpp"

namespace everyn {

struct MappedRange {
  u64 first = 0;
  u64 end = 0;
  bool readable = false;
  bool writable = false;
  bool executable = false;
  std::string file{};  ///< A path, a name such as "[stack]", or empty.
};

/// In ascending order. There are none if the process has ended.
std::vector<MappedRange> mapped_ranges(pid_t process);

}  // namespace everyn
