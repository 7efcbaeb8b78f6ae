// Checks of the promises that a verdict rests on. Unlike assert(), they run in every build, and a
// broken one ends the run with exit 4 after the finished work has been saved.
#pragma once

#include <string_view>

#include "base/errors.hpp"

namespace everyn {

[[noreturn, gnu::cold, gnu::noinline]] inline void break_contract(std::string_view promise) {
  throw AuditFailure(
      "an internal check failed: it should be that {}. Suspect the hardware, or a bug in everyn",
      promise);
}

/// `promise` says what should be true, such as "every move stays in the box".
inline void ensure(bool kept, std::string_view promise) {
  if (!kept) [[unlikely]] {
    break_contract(promise);
  }
}

}  // namespace everyn
