// C's integer expressions on unsigned 64-bit values. docs/reference/commands.md has the rules.
#pragma once

#include <string_view>

#include "formula/expression.hpp"

namespace everyn::formula {

inline constexpr std::size_t kMaxLength = 4096;
inline constexpr std::size_t kMaxNesting = 100;

/// The variables are `n`, then `heaps` of them named a, b, c, ... Throws BadInput with a caret
/// under the place.
Expression parse(std::string_view text, std::size_t heaps = 0);

}  // namespace everyn::formula
