// The fast path for formulas: each operation runs down a column of values, so interpreting it
// costs nothing per N and the compiler can vectorise the loop.
#pragma once

#include "claim/user_formula.hpp"
#include "formula/expression.hpp"

namespace everyn::formula {

std::unique_ptr<UserFormula::Evaluator> column_evaluator(const Expression& expression);

/// Roughly the cycles that 1024 values take with AVX2, to make them and compare them included.
std::size_t cost_in_columns(const Expression& expression);

}  // namespace everyn::formula
