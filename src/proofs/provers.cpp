#include "proofs/provers.hpp"

#include "base/contract.hpp"
#include "proofs/window.hpp"

#ifdef EVERYN_WITH_BUDDY
#include "proofs/counter_proof.hpp"
#include "proofs/game_proofs.hpp"
#include "proofs/induction.hpp"
#endif

namespace everyn::proofs {
namespace {

Describe plain_check_of(const AuditedClaim& claim) {
  return [&claim](u64 n) {
    Findings findings(1);
    claim.auditor()->check(Range{n, n}, findings, StopToken());
    if (findings.listed.items().empty())
      throw AuditFailure("the proof finds a mismatch at N = {}, but playing that N finds none", n);
    return findings.listed.items().front();
  };
}

#ifndef EVERYN_WITH_BUDDY
[[noreturn]] void refuse_without_buddy() {
  throw BadInput(
      "this proof needs BuDDy, and everyn was built without it; install libbdd-dev, or spot from "
      "conda-forge, and build again");
}
#endif

}  // namespace

bool offers_proof(const games::Game& game) { return game.symbolic_rules() || game.check_cycle(); }

Result prove_game(const games::GameClaim& claim, const Request& request) {
  if (const auto cycle = claim.game().check_cycle(); cycle && !request.formula)
    return prove_by_window(*claim.checker(), *cycle, request, plain_check_of(claim));
  const auto rules = claim.game().symbolic_rules();
  if (!rules) break_contract("only a game that offers a proof is proved");
#ifdef EVERYN_WITH_BUDDY
  return prove_symbolically(*rules, request, plain_check_of(claim));
#else
  refuse_without_buddy();
#endif
}

Result prove_counter([[maybe_unused]] counter::Question question,
                     [[maybe_unused]] const AuditedClaim& claim,
                     [[maybe_unused]] const Request& request) {
#ifdef EVERYN_WITH_BUDDY
  return prove_counter_code(question, request, {.confirm = plain_check_of(claim)});
#else
  refuse_without_buddy();
#endif
}

std::string induction_for_solver([[maybe_unused]] counter::Question question,
                                 [[maybe_unused]] const Request& request) {
#ifdef EVERYN_WITH_BUDDY
  return counter_induction(question, request.formula, request.range.last);
#else
  refuse_without_buddy();
#endif
}

}  // namespace everyn::proofs
