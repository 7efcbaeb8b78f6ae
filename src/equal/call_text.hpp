// Writes the C that calls one function for function_loop.c.
#pragma once

#include "functions/pair.hpp"
#include "toolchain/build.hpp"

namespace everyn::equal {

/// The parameters that take the input.
std::vector<toolchain::DeclaredType> inputs_of(const toolchain::Signature& function);

/// What it returns, unless that is void, and then what it writes through each pointer.
std::vector<toolchain::DeclaredType> results_of(const toolchain::Signature& function);

/// It needs no header, and means the same in C and C++.
std::string spelling(detail::Type type, toolchain::Language language);

struct CallPlan {
  std::vector<detail::Type> domain;
  std::size_t result = 0;  ///< The one to keep, in the order of results_of().
  bool is_candidate = false;
  bool sets_rounding = false;
  bool watches_effects = false;
};

/// It follows the definition of the pointer everyn_function, and defines everyn_serve().
std::string call_text(const toolchain::Signature& function, const CallPlan& plan,
                      toolchain::Language language);

}  // namespace everyn::equal
