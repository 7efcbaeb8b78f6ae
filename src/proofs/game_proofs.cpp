#include "proofs/game_proofs.hpp"

#include "base/contract.hpp"
#include "games/power_game.hpp"
#include "games/subtraction_pass.hpp"
#include "proofs/values_of_n.hpp"

namespace everyn::proofs {
namespace {

// Nothing if the request has no formula.
std::function<Word(const Word&)> formula_of(const Request& request) {
  if (!request.formula) return nullptr;
  return [&expression = *request.formula](const Word& heap) {
    std::vector<Word> scratch;
    return formula::evaluate<Word>(expression, std::array{heap, heap}, scratch);
  };
}

Word inconsistent(const games::SymbolicPowerGame& /*rules*/, const Request& request,
                  const Word& n) {
  const auto value_of = request.formula ? formula_of(request) : games::power_game_closed_form<Word>;
  return games::power_game_by_the_rules(n, value_of) != value_of(n);
}

Word inconsistent(const games::SymbolicSubtraction& rules, const Request& request, const Word& n) {
  ensure(request.formula.has_value(), "a subtraction game is proved symbolically for a formula");
  const auto value_of = formula_of(request);
  return games::subtraction_mex(rules.amounts, n, value_of) != value_of(n);
}

Word inconsistent(const games::SymbolicPassGame& rules, const Request& request, const Word& n) {
  ensure(request.formula.has_value(), "a subtraction game is proved symbolically for a formula");
  const u64 k = rules.k;
  const auto check = games::check_pass_game(k, n, formula_of(request), [k](const Word& heap) {
    return games::plain_value(k, modulo(heap, Word(8 * k)));
  });
  return (check.expected != check.actual) | (check.plain_expected != check.plain_actual);
}

}  // namespace

Result prove_symbolically(const games::SymbolicRules& rules, const Request& request,
                          const Describe& confirm) {
  const symbolic::Diagrams diagrams(request.max_nodes);
  const Input input(request.range);
  const Word failing =
      std::visit([&](const auto& game) { return inconsistent(game, request, input.n); }, rules) &
      input.in_range;
  return result_of(
      {{"each value is what the rules give from the values one move on", !ever(failing)}}, failing,
      request, confirm);
}

}  // namespace everyn::proofs
