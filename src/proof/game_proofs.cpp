#include "proof/game_proofs.hpp"

#include "games/catalog.hpp"
#include "games/power_game.hpp"
#include "games/subtraction_pass.hpp"
#include "proof/provers.hpp"
#include "proof/word.hpp"

namespace everyn::proof {
namespace {

// Nothing if the request has no formula.
std::function<Word(const Word&)> formula_of(const Request& request) {
  if (!request.formula) return nullptr;
  return [&expression = *request.formula](const Word& heap) {
    std::vector<Word> scratch;
    return formula::evaluate<Word>(expression, std::array{heap, heap}, scratch);
  };
}

const std::vector<u64>& amounts_of(const Claim& claim) {
  return dynamic_cast<const games::SubtractionGame&>(
             dynamic_cast<const games::GameClaim&>(claim).game())
      .rules()
      .amounts;
}

Result prove_one_move_deep(const Claim& claim, const Request& request,
                           const std::function<Bit(const Word&)>& inconsistent) {
  const Diagrams diagrams(request.max_nodes);
  const Input input(request.range);
  const Bit failing = inconsistent(input.n) & input.in_range;
  Result result{.conclusions = {{"each value is what the rules give from the values one move on",
                                 !ever(failing)}},
                .failing = failing.count()};
  for (const u64 n : failing.smallest(request.max_listed))
    result.smallest.push_back(confirm(claim, n));
  return result;
}

}  // namespace

Result prove_power_game(const Claim& claim, const Request& request) {
  const auto value_of = request.formula ? formula_of(request) : games::power_game_closed_form<Word>;
  return prove_one_move_deep(claim, request, [&](const Word& n) {
    return games::power_game_by_the_rules(n, value_of) != value_of(n);
  });
}

Result prove_subtraction_formula(const Claim& claim, const Request& request) {
  const auto value_of = formula_of(request);
  return prove_one_move_deep(claim, request, [&](const Word& n) {
    return games::subtraction_mex(amounts_of(claim), n, value_of) != value_of(n);
  });
}

Result prove_pass_formula(const Claim& claim, const Request& request) {
  const u64 k = amounts_of(claim)[1] / 4;
  return prove_one_move_deep(claim, request, [&](const Word& n) {
    const auto check = games::check_pass_game(k, n, formula_of(request), [k](const Word& heap) {
      return games::plain_value(k, modulo(heap, Word(8 * k)));
    });
    return (check.expected != check.actual) | (check.plain_expected != check.plain_actual);
  });
}

}  // namespace everyn::proof
