// A formula that the user typed, parsed once and ready to stand in for a claim's closed form.
#pragma once

#include <string>

#include "claim/user_formula.hpp"
#include "formula/expression.hpp"

namespace everyn::formula {

class Formula final : public UserFormula {
 public:
  /// Throws BadInput.
  explicit Formula(std::string text, std::size_t heaps = 0);

  [[nodiscard]] Candidate candidate() const override;
  [[nodiscard]] u64 value(std::span<const u64> variables) const override;
  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override;
  [[nodiscard]] const Expression& expression() const { return expression_; }

 private:
  std::string text_;
  Expression expression_;
};

}  // namespace everyn::formula
