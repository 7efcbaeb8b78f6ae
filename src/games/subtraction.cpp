// Take one of the listed amounts. G is eventually periodic, and its cycle is the closed form.
#include "games/engine/subtraction_game.hpp"

namespace everyn::games {
namespace {

class Subtraction final : public SubtractionGame {
 public:
  explicit Subtraction(ParameterReader& parameters)
      : SubtractionGame({read_amounts(parameters, "2,5,7")}) {}

  void prepare(const UserFormula* user_formula) override {
    if (user_formula == nullptr) sequence_ = require_sequence(rules());
  }

  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const override {
    if (user_formula != nullptr)
      return one_move_deep([user_formula](u64 heap) { return formula_at(*user_formula, heap); });
    return one_move_deep([this](u64 heap) { return sequence_.at(heap); });
  }

  [[nodiscard]] std::optional<SymbolicRules> symbolic_rules() const override {
    return SymbolicSubtraction{rules().amounts};
  }

  [[nodiscard]] std::optional<Cycle> check_cycle() const override {
    return Cycle{sequence_.cycle().preperiod + rules().amounts.back(), sequence_.cycle().period};
  }

 private:
  template <class ValueOf>
  [[nodiscard]] std::unique_ptr<Checker> one_move_deep(ValueOf value_of) const {
    return serial_checker([this, value_of](u64 n, Findings& findings, const StopToken& /*stop*/) {
      const u64 expected = subtraction_mex(rules().amounts, n, value_of);
      if (const u64 actual = value_of(n); actual != expected)
        add_inconsistent(findings, n, expected, actual);
      findings.tally.totals[0] += Grundy::counts(expected) ? 1U : 0U;
      return expected;
    });
  }

  Sequence sequence_;
};

}  // namespace

GameEntry subtraction() {
  return {
      "subtraction", "Take one of the listed amounts; G is eventually periodic",
      "N is one heap, and a move takes one of the amounts in `moves`. The value is G. The closed "
      "form repeats G from the first place at which a window as long as the largest move recurs.",
      "classic", make_game<Subtraction>};
}

}  // namespace everyn::games
