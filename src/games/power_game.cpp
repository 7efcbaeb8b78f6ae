#include "games/power_game.hpp"

#include "games/engine/game.hpp"

namespace everyn::games {
namespace {

class PowerGame final : public Game {
 public:
  explicit PowerGame(ParameterReader& /*parameters*/) {}

  [[nodiscard]] ClaimInfo info() const override {
    return {.domain = {0, kMaxU64},
            .scope_rule = ScopeRule::power_of_two_prefix,
            .totals = {"p_positions"}};
  }

  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const override {
    const auto value_of = [user_formula](u64 n) {
      return user_formula != nullptr ? formula_at(*user_formula, n) : power_game_closed_form(n);
    };
    return serial_checker([this, value_of](u64 n, Findings& findings, const StopToken& /*stop*/) {
      const u64 expected = power_game_by_the_rules(n, value_of);
      if (const u64 actual = value_of(n); actual != expected)
        add_inconsistent(findings, n, expected, actual);
      findings.tally.totals[0] += expected % 2;
      return expected;
    });
  }

  [[nodiscard]] std::optional<SymbolicRules> symbolic_rules() const override {
    return SymbolicPowerGame{};
  }

  // Starts from "all drawn". Round r then settles the positions whose value is r.
  [[nodiscard]] Table solve(const TableRequest& request) const override {
    const u64 closed_size = std::bit_ceil(std::min(request.size, u64{1} << 63U));
    Table table = blank_table({1, closed_size}, sizeof(std::uint32_t), request);
    for (std::vector<std::uint32_t> before; before != table.values;) {
      before = table.values;
      in_parallel(request, before.size(), [&](u64 n) {
        table.values[n] = static_cast<std::uint32_t>(
            power_game_by_the_rules(n, [&](u64 next) { return u64{before[next]}; }));
      });
    }
    table.values.resize(table.box.size = request.size);
    table.marked = [](u64 value) { return value % 2 == 1; };
    table.count_marked("p_positions");
    return table;
  }
};

}  // namespace

GameEntry power_game() {
  return {"power-game", "Subtract a power of two, or XOR with one; play may never end",
          "A move subtracts a power of two that is at most N, or XORs N with one that is below N. "
          "Whoever reaches 0 wins. The value is the length of best play plus one, or 0 for a draw. "
          "All is drawn but 0, 3 and 6, and each of these plus a power of two.",
          "a puzzle", make_game<PowerGame>};
}

}  // namespace everyn::games
