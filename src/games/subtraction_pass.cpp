#include "games/subtraction_pass.hpp"

#include "base/divisor.hpp"
#include "base/errors.hpp"
#include "base/tuning.hpp"

namespace everyn::games {
namespace {

class PassClosedForm {
 public:
  explicit PassClosedForm(u64 k) : k_(k), period_(8 * k) {}

  [[nodiscard]] u64 k() const { return k_; }
  [[nodiscard]] u64 last_exception() const { return 12 * k_ + 8; }
  [[nodiscard]] u64 plain(u64 x) const { return plain_value(k_, period_.remainder(x)); }

  // With q = x/4k and r = x mod 4k. Past the exceptions it sees x only modulo 8k.
  [[nodiscard]] u64 regular(u64 x) const {
    const u64 residue = period_.remainder(x);
    const bool odd_q = residue >= 4 * k_;
    const u64 r = odd_q ? residue - 4 * k_ : residue;
    if (r == 0) return odd_q ? 1 : 3;
    if (r == 6) return odd_q ? 0 : 2;
    return (odd_q ? 2U : 0U) + (r % 4 < 2 ? 1U : 0U);
  }

  [[nodiscard]] u64 operator()(u64 x) const {
    if (x <= 2) return x;
    if (x == 4 * k_ + 2 || x == last_exception()) return 4;
    if (x == 4 * k_ + 4) return 0;
    if (x == 4 * k_ + 6) return 2;
    if (x == 8 * k_ + 6) return 3;
    if (x == 6) return 0;  // the rule for r = 6 starts at q = 2
    return regular(x);
  }

 private:
  u64 k_;
  Divisor period_;
};

struct PassScan {
  u64 sum = 0;
  u64 p_positions = 0;
  u64 differ = 0;
};

// The two closed forms for one residue modulo 8k.
struct Residue {
  std::uint8_t with_pass;
  std::uint8_t plain;
};

// For heaps so high that none reaches an exception. Each still gets its own moves and its own mex.
EVERYN_FOR_EACH_CPU PassScan scan_high_heaps(u64 k, std::span<const Residue> residues,
                                             Range heaps) {
  constexpr u64 kValueMask = 63;  // tells the compiler that a shift by a value needs no guard
  const Divisor period(residues.size());
  PassScan scan;
  for_each_value(heaps, [&](u64 n) {
    const auto check = check_pass_game(
        k, n, [&](u64 x) { return residues[period.remainder(x)].with_pass & kValueMask; },
        [&](u64 x) { return residues[period.remainder(x)].plain & kValueMask; });
    scan.sum += check.expected;
    scan.p_positions += static_cast<u64>(Grundy::counts(check.expected));
    scan.differ |= (check.expected ^ check.actual) | (check.plain_expected ^ check.plain_actual);
  });
  return scan;
}

class PassChecker final : public Checker {
 public:
  PassChecker(PassClosedForm form, u64 high_from, std::unique_ptr<Checker> one_by_one)
      : k_(form.k()), high_from_(high_from), one_by_one_(std::move(one_by_one)) {
    for (u64 x = 0; x < 8 * k_; ++x) {
      residues_.push_back(
          {static_cast<std::uint8_t>(form.regular(x)), static_cast<std::uint8_t>(form.plain(x))});
    }
  }

  void check(Range values, Findings& findings, const StopToken& stop) override {
    if (values.first < high_from_) {
      one_by_one_->check(values, findings, stop);
      return;
    }
    scan_or_replay(
        values, findings, [&] { return scan(values, findings); },
        [&] { one_by_one_->check(values, findings, stop); });
  }

  void check(std::span<const u64> values, Findings& findings, const StopToken& stop) override {
    one_by_one_->check(values, findings, stop);
  }

 private:
  bool scan(Range values, Findings& findings) const {
    const PassScan result = scan_high_heaps(k_, residues_, values);
    if (result.differ != 0) return false;
    findings.tally.totals[0] += result.p_positions;
    findings.tally.digest += Digest::of(values.first, values.size(), result.sum);
    // The loop gives only a sum, so for an audit it runs once more on each value alone.
    if (findings.keeps_values) {
      for_each_value(
          values, [&](u64 n) { findings.note_value(scan_high_heaps(k_, residues_, {n, n}).sum); });
    }
    return true;
  }

  u64 k_;
  std::vector<Residue> residues_;
  u64 high_from_;
  std::unique_ptr<Checker> one_by_one_;
};

SubtractionRules pass_rules(ParameterReader& parameters) {
  const u64 k =
      parameters.number("k", 3, {3, (kMaxAmount - 2) / 4}, "the moves are 2, 4k and 4k+2");
  return {{2, 4 * k, 4 * k + 2}, true};
}

class SubtractionPass final : public SubtractionGame {
 public:
  explicit SubtractionPass(ParameterReader& parameters)
      : SubtractionGame(pass_rules(parameters)), form_(rules().amounts[1] / 4) {}

  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const override {
    if (user_formula != nullptr) return auditor(user_formula);
    return std::make_unique<PassChecker>(form_, high_from(), auditor(user_formula));
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor(const UserFormula* user_formula) const override {
    return serial_checker([this, user_formula](u64 n, Findings& findings,
                                               const StopToken& /*stop*/) {
      const auto check = check_pass_game(
          form_.k(), n,
          [&](u64 x) { return user_formula != nullptr ? formula_at(*user_formula, x) : form_(x); },
          [&](u64 x) { return form_.plain(x); });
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

  [[nodiscard]] std::optional<SymbolicRules> symbolic_rules() const override {
    return SymbolicPassGame{form_.k()};
  }

  [[nodiscard]] std::optional<Cycle> check_cycle() const override {
    return Cycle{high_from(), 8 * form_.k()};
  }

 private:
  [[nodiscard]] u64 high_from() const {
    return form_.last_exception() + 1 + rules().amounts.back();
  }

  PassClosedForm form_;
};

}  // namespace

GameEntry subtraction_pass() {
  return {"subtraction-pass", "Take 2, 4k or 4k+2, with one pass in the game",
          "N is one heap, and a move takes 2, 4k or 4k+2. Once in the game a player may pass, at "
          "any heap above 0. The value is G while the pass is available, and the plain game is "
          "checked too. Both repeat every 8k, apart from a few small heaps.",
          "arXiv 2605.14321", make_game<SubtractionPass>};
}

}  // namespace everyn::games
