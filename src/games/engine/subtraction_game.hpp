// What `subtraction`, `subtraction-pass` and `reverse-mex` share: their rules and their table.
#pragma once

#include "games/engine/game.hpp"
#include "games/engine/sequence.hpp"
#include "games/engine/valuation.hpp"

namespace everyn::games {

/// The least value that is not among the fewer than 64 that options(visit) gives as
/// visit(legal, value). Generic, so that a proof can follow a formula through it.
template <class Word, class Options>
Word small_mex(Options options) {
  Word seen(0);
  options([&](const auto& legal, const Word& value) {
    seen = seen | choose(legal, shift_left(Word(1), value), Word(0));
  });
  return ctz(seen ^ Word(kMaxU64));
}

/// Offers value_of(heap - amount) for each amount. An illegal move is offered too, marked so.
template <class Word, class Amounts, class ValueOf, class Visit>
void subtraction_options(const Amounts& amounts, const Word& heap, const ValueOf& value_of,
                         Visit visit) {
  for (const u64 amount : amounts) visit(Word(amount - 1) < heap, value_of(heap - Word(amount)));
}

template <class Word, class Amounts, class ValueOf>
Word subtraction_mex(const Amounts& amounts, const Word& heap, const ValueOf& value_of) {
  return small_mex<Word>([&](auto visit) { subtraction_options(amounts, heap, value_of, visit); });
}

class SubtractionGame : public Game {
 public:
  explicit SubtractionGame(SubtractionRules rules) : rules_(std::move(rules)) {}

  [[nodiscard]] ClaimInfo info() const override {
    return {.domain = {0, kMaxU64}, .scope_rule = ScopeRule::prefix, .totals = {Grundy::kTotal}};
  }

  [[nodiscard]] Table solve(const TableRequest& request) const override {
    return subtraction_table(rules_, request);
  }

  [[nodiscard]] std::optional<u64> solved(u64 n) const override {
    std::call_once(cheap_once_, [&] { cheap_ = Sequence::find(rules_, u64{1} << 20U); });
    return cheap_ ? std::optional{cheap_->at(n)} : std::nullopt;
  }

  [[nodiscard]] const SubtractionRules& rules() const { return rules_; }

 private:
  SubtractionRules rules_;
  mutable std::once_flag cheap_once_;
  mutable std::optional<Sequence> cheap_;
};

}  // namespace everyn::games
