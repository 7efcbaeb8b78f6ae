// Makes a sweep and a solver from the rules of a game played in a box. `Rules` has:
//
//   explicit Rules(ParameterReader&);
//   Box box;  Valuation valuation;                  see valuation.hpp
//   void moves(Heaps&, auto visit) const;           each move lowers the sum of the heaps
//   u64 closed_form(const Heaps&) const;
//   void require_closed_form() const;               only if some parameters have none
//   bool legal(const Heaps&) const;                 only if some positions are not
//
// The engine drops each move to an illegal position. Such a position has the value 0, which a
// formula must give too, and it is no P-position.
#pragma once

#include "base/contract.hpp"

#include "games/engine/game.hpp"
#include "games/engine/valuation.hpp"

namespace everyn::games {

template <class Rules>
class HeapGame : public Game {
 public:
  explicit HeapGame(ParameterReader& parameters) : rules_(parameters) {}

  [[nodiscard]] ClaimInfo info() const override {
    return {.domain = rules_.box.range(),
            .scope_rule = ScopeRule::whole_domain,
            .totals = {Valuation::kTotal}};
  }

  [[nodiscard]] Box box() const override { return rules_.box; }

  void prepare([[maybe_unused]] const UserFormula* user_formula) override {
    if constexpr (requires { rules_.require_closed_form(); }) {
      if (user_formula == nullptr) rules_.require_closed_form();
    }
  }

  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const override {
    if (user_formula == nullptr)
      return one_move_deep([this](const Heaps& position) { return rules_.closed_form(position); });
    return one_move_deep([user_formula, box = rules_.box](const Heaps& position) {
      const u64 value = formula_at(*user_formula, box.number(position), position);
      return Valuation::kYesOrNo ? static_cast<u64>(value != 0) : value;
    });
  }

  [[nodiscard]] Table solve(const TableRequest& request) const override {
    const Box part{rules_.box.heaps, request.size};
    Table table = solve_by_rank(
        part, request, [&](u64 n) { return part.rank(part.position(n)).value_or(0); },
        [&](u64 n, const Table& known) {
          Heaps position = part.position(n);
          return by_the_rules(
              part, position, [] {},
              [&](const Heaps& next) { return u64{known.values[part.number(next)]}; });
        });
    if constexpr (kHasIllegalPositions) {
      table.illegal.resize(table.values.size());
      for (u64 n = 0; n < table.values.size(); ++n) table.illegal[n] = !legal(part.position(n));
    }
    table.yes_or_no = Valuation::kYesOrNo;
    table.marked = Valuation::counts;
    table.count_marked(Valuation::kTotal);
    return table;
  }

 private:
  using Valuation = decltype(Rules::valuation);
  static constexpr bool kHasIllegalPositions = requires(Rules rules) { rules.legal(Heaps{}); };

  [[nodiscard]] bool legal([[maybe_unused]] const Heaps& position) const {
    if constexpr (kHasIllegalPositions) return rules_.legal(position);
    return true;
  }

  // A check one move deep is an induction on the sum of the heaps. It is sound only if every move
  // lowers that sum and stays in the box, so each one is held to that.
  template <class Poll, class ValueOf>
  u64 by_the_rules(Box within, Heaps& position, Poll poll, ValueOf value_of) const {
    if (!legal(position)) return 0;
    const std::optional<u64> start_rank = within.rank(position);
    ensure(start_rank.has_value(), "a position lies in its box");
    const u64 value = rules_.valuation.of([&, within, limit = start_rank.value_or(0)](auto visit) {
      rules_.moves(position, [&, within, limit](const Heaps& next) {
        ensure(within.rank(next).value_or(limit) < limit,
               "every move lowers the sum of the heaps and stays in the box");
        poll();
        if (legal(next)) visit(value_of(next));
      });
    });
    ensure(within.rank(position) == start_rank, "listing the moves leaves the position as it was");
    return value;
  }

  template <class ValueOf>
  [[nodiscard]] std::unique_ptr<Checker> one_move_deep(ValueOf value_of) const {
    return serial_checker([this, value_of](u64 n, Findings& findings, const StopToken& stop) {
      Heaps position = rules_.box.position(n);
      const u64 expected = by_the_rules(rules_.box, position, [&] { stop.poll(); }, value_of);
      const bool is_legal = legal(position);
      if (const u64 actual = value_of(position); actual != expected)
        add_inconsistent(findings, n, expected, actual, is_legal ? "" : "not a legal position");
      findings.tally.totals[0] += is_legal && Valuation::counts(expected) ? 1U : 0U;
      return expected;
    });
  }

  Rules rules_;
};

}  // namespace everyn::games
