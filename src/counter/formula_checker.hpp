// Compares the games that a kernel has played with a user's formula.
#pragma once

#include "claim/checker.hpp"
#include "claim/user_formula.hpp"
#include "counter/kernel.hpp"

namespace everyn::counter {

std::unique_ptr<Checker> formula_checker(const Kernel& kernel, Question question,
                                         InjectedFault fault, const UserFormula& user_formula);

}  // namespace everyn::counter
