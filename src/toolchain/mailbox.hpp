// How to ask a host for one answer, as offsets in the memory that everyn_serve() is given. A proof
// asks in this way, and so goes through the very code that a sweep does.
#pragma once

#include <map>
#include <vector>

#include "base/types.hpp"

namespace everyn::toolchain {

struct Mailbox {
  u64 bytes = 0;
  std::map<u64, u64> settings{};  ///< The words that are not 0, apart from the arguments.
  std::vector<u64> arguments{};
  u64 answered = 0;  ///< A word that is 1 afterwards, unless the function gave no usable answer.
  u64 result = 0;
  unsigned result_bits = 0;
  bool is_signed = false;
};

}  // namespace everyn::toolchain
