// Compares the games that a kernel has played with a user's formula.
#pragma once

#include "counter/kernel.hpp"
#include "model/checker.hpp"
#include "model/user_formula.hpp"

namespace everyn::counter {

std::unique_ptr<Checker> formula_checker(const Kernel& kernel, Question question, Fault fault,
                                         const UserFormula& user_formula);

}  // namespace everyn::counter
