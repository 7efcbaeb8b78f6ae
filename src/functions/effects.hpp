// What --also compares beside two results: whether a NaN is quiet, the exception flags and errno.
#pragma once

#include "functions/column.hpp"
#include "functions/pair.hpp"

namespace everyn {

/// What one call has left behind. function_loop.c has the same layout.
struct Effects {
  int flags = 0;
  int error_number = 0;
};

/// One call of one function.
struct Called {
  Results result;  ///< The first is that of this call.
  u64 bits = 0;    ///< As measure() gives them, in the candidate's type.
  Effects effects{};
};

/// How the candidate differs in what `also` names; empty if it does not.
std::string difference_in_effects(Also also, const Called& reference, const Called& candidate);

}  // namespace everyn
