#include "games/subtraction_pass.hpp"

#include "core/divisor.hpp"

namespace everyn::games {
namespace {

SubtractionRules pass_rules(ParameterReader& parameters) {
  const u64 k =
      parameters.number("k", 3, {3, (kMaxAmount - 2) / 4}, "the moves are 2, 4k and 4k+2");
  return {{2, 4 * k, 4 * k + 2}, true};
}

class SubtractionPass final : public SubtractionGame {
 public:
  explicit SubtractionPass(ParameterReader& parameters)
      : SubtractionGame(pass_rules(parameters)), k_(rules().amounts[1] / 4), period_(8 * k_) {}

  [[nodiscard]] std::unique_ptr<Checker> checker(const Guess* guess) const override {
    if (guess != nullptr)
      return one_move_deep([guess](u64 heap) { return guess_at(*guess, heap); });
    return one_move_deep([this](u64 heap) { return closed_form(heap); });
  }

  // Past its last exception the closed form sees a heap only modulo 8k.
  [[nodiscard]] std::optional<Cycle> check_cycle() const override {
    return Cycle{last_exception() + 1 + rules().amounts.back(), period_.value()};
  }

 private:
  [[nodiscard]] u64 last_exception() const { return 12 * k_ + 8; }

  [[nodiscard]] std::optional<u64> exception_at(u64 x) const {
    if (x <= 2) return x;
    if (x == 4 * k_ + 2 || x == 12 * k_ + 8) return 4;
    if (x == 4 * k_ + 4) return 0;
    if (x == 4 * k_ + 6) return 2;
    if (x == 8 * k_ + 6) return 3;
    if (x == 6) return 0;  // the rule for r = 6 starts at q = 2
    return std::nullopt;
  }

  // With q = x/4k and r = x mod 4k.
  [[nodiscard]] u64 closed_form(u64 x) const {
    if (x <= last_exception()) [[unlikely]] {
      if (const auto value = exception_at(x)) return *value;
    }
    const u64 residue = period_.remainder(x);
    const bool odd_q = residue >= 4 * k_;
    const u64 r = odd_q ? residue - 4 * k_ : residue;
    if (r == 0) return odd_q ? 1 : 3;
    if (r == 6) return odd_q ? 0 : 2;
    return (odd_q ? 2U : 0U) + (r % 4 < 2 ? 1U : 0U);
  }

  template <class ValueOf>
  [[nodiscard]] std::unique_ptr<Checker> one_move_deep(ValueOf value_of) const {
    return serial_checker([this, value_of](u64 n, Findings& findings, const StopToken& /*stop*/) {
      const auto check = check_pass_game(
          k_, n, value_of, [this](u64 heap) { return plain_value(k_, period_.remainder(heap)); });
      if (check.actual != check.expected) {
        add_inconsistent(findings, n, check.expected, check.actual);
      } else if (check.plain_actual != check.plain_expected) {
        add_inconsistent(findings, n, check.plain_expected, check.plain_actual,
                         "in the plain game, after the pass");
      }
      findings.tally.totals[0] += Grundy::counts(check.expected) ? 1U : 0U;
      return check.expected;
    });
  }

  u64 k_;
  Divisor period_;
};

}  // namespace

GameEntry subtraction_pass() {
  return {"subtraction-pass", "Take 2, 4k or 4k+2, with one pass in the game", "arXiv 2605.14321",
          make_game<SubtractionPass>};
}

}  // namespace everyn::games
