// N is a row of pegs: 110 -> 001 or 011 -> 100. The value is 1 if one peg can be left.
#include "base/bits.hpp"
#include "games/engine/bit_pattern.hpp"
#include "games/engine/game.hpp"

namespace everyn::games {
namespace {

constexpr std::string_view kSolvableRows =
    "0*(1|011|110"
    "|11(01)*(00|00(11)+|(11)+00|(11)*1011|1101(11)*)(10)*11"
    "|11(01)*(11)*01"
    "|10(11)*(10)*11)0*";

class PegSolitaire final : public Game {
 public:
  explicit PegSolitaire(ParameterReader& parameters)
      : length_(static_cast<unsigned>(
            parameters.number("length", 20, {1, 64}, "the number of holes"))) {}

  [[nodiscard]] ClaimInfo info() const override {
    return {.domain = {0, low_mask(length_)},
            .scope_rule = ScopeRule::whole_domain,
            .totals = {"solvable"}};
  }

  [[nodiscard]] Box box() const override { return {1, low_mask(length_) + 1}; }

  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const override {
    const auto solvable = [this, user_formula](u64 row) {
      return user_formula != nullptr ? formula_at(*user_formula, row) != 0
                                     : pattern_.matches(row, length_);
    };
    return serial_checker([this, solvable](u64 n, Findings& findings, const StopToken& /*stop*/) {
      const u64 expected = by_the_rules(n, solvable);
      if (const u64 actual = solvable(n) ? 1 : 0; actual != expected)
        add_inconsistent(findings, n, expected, actual);
      findings.tally.totals[0] += expected;
      return expected;
    });
  }

  [[nodiscard]] Table solve(const TableRequest& request) const override {
    Table table = solve_by_rank(box(), request, popcount, [this](u64 n, const Table& known) {
      return by_the_rules(n, [&](u64 row) { return known.values[row] == 1; });
    });
    table.yes_or_no = true;
    table.marked = [](u64 value) { return value == 1; };
    table.count_marked("solvable");
    return table;
  }

  [[nodiscard]] std::optional<u64> solved(u64 n) const override {
    return length_ <= 16 ? Game::solved(n) : std::nullopt;
  }

 private:
  template <class Solvable>
  [[nodiscard]] u64 by_the_rules(u64 row, Solvable solvable) const {
    bool found = popcount(row) == 1;
    for (unsigned place = 0; !found && place + 3 <= length_; ++place) {
      const u64 three = row >> place & 0b111U;
      found = (three == 0b110 || three == 0b011) && solvable(row ^ (u64{0b111} << place));
    }
    return static_cast<u64>(found);
  }

  unsigned length_;
  BitPattern pattern_{kSolvableRows};
};

}  // namespace

GameEntry peg_solitaire() {
  return {"peg-solitaire", "The solvable rows of pegs form a regular language",
          "The bits of N are a row of pegs, and a move turns 110 into 001 or 011 into 100. The "
          "value is 1 if one peg can be left. The closed form is a regular expression.",
          "arXiv math/0008172", make_game<PegSolitaire>};
}

}  // namespace everyn::games
