// The fast path for formulas: each operation runs down a column of values, so interpreting it
// costs nothing per N and the compiler can vectorise the loop.
#pragma once

#include "formula/expression.hpp"
#include "model/user_formula.hpp"

namespace everyn::formula {

std::unique_ptr<UserFormula::Evaluator> column_evaluator(const Expression& expression);

}  // namespace everyn::formula
