// Read backwards, some subtraction games obey their own rule: G(x) is the mex of G(x+s).
#include "base/errors.hpp"
#include "games/engine/subtraction_game.hpp"

namespace everyn::games {
namespace {

class ReverseMex final : public SubtractionGame {
 public:
  explicit ReverseMex(ParameterReader& parameters)
      : SubtractionGame({read_amounts(parameters, "2,12,14"),
                         parameters.flag("pass", "1 allows one pass in the game")}) {}

  // Both sides come from a G whose cycle is established, so each N is settled on its own.
  [[nodiscard]] ClaimInfo info() const override {
    ClaimInfo info = SubtractionGame::info();
    info.scope_rule = ScopeRule::any_range;
    return info;
  }

  void prepare(const UserFormula* user_formula) override {
    if (user_formula != nullptr) {
      throw BadInput(
          "--formula: reverse-mex compares G with itself; test a formula for G with `subtraction` "
          "or `subtraction-pass`");
    }
    sequence_ = require_sequence(rules());
  }

  [[nodiscard]] std::unique_ptr<Checker> checker(
      const UserFormula* /*user_formula*/) const override {
    return serial_checker([this](u64 n, Findings& findings, const StopToken& /*stop*/) {
      const u64 heap = sequence_.cycle().fold(n);  // so that heap + amount cannot wrap
      const u64 expected = sequence_.at(heap);
      const u64 actual = small_mex<u64>([&](auto visit) {
        for (const u64 amount : rules().amounts) visit(true, sequence_.at(heap + amount));
      });
      if (actual != expected) findings.wrong(n, expected, actual);
      findings.tally.totals[0] += Grundy::counts(expected) ? 1U : 0U;
      return expected;
    });
  }

  [[nodiscard]] std::optional<Cycle> check_cycle() const override { return sequence_.cycle(); }

 private:
  Sequence sequence_;
};

}  // namespace

GameEntry reverse_mex() {
  return {"reverse-mex", "In a subtraction game, G(x) is the mex of G(x+s)",
          "N is one heap, and a move takes one of the amounts in `moves`. With pass=1 a player may "
          "pass once in the game, at any heap above 0. The value is G(N), and it is compared with "
          "the mex of G(N+s) over the amounts s. There is no closed form for a formula to replace.",
          "arXiv 2605.14321", make_game<ReverseMex>};
}

}  // namespace everyn::games
