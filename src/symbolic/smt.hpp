// Writes terms as SMT-LIB, the language of solvers.
#pragma once

#include <string>

#include "symbolic/word.hpp"

namespace everyn::symbolic {

/// The logic, and the declarations of these variables.
std::string smt_declarations(std::span<const Word> variables);

/// A command that asserts a condition. Throws TooHard if that is very long.
std::string smt_assertion(const Word& condition);

}  // namespace everyn::symbolic
