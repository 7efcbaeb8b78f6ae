#include "proof/provers.hpp"

#include "base/errors.hpp"
#include "text/text.hpp"
#include "proof/window.hpp"

#ifdef EVERYN_WITH_BUDDY
#include "proof/counter_proof.hpp"
#include "proof/game_proofs.hpp"
#endif

namespace everyn::proof {
namespace {

using Prove = Result (*)(const Claim&, const Request&);

#ifdef EVERYN_WITH_BUDDY
#define EVERYN_SYMBOLIC(prover) prover
#else
#define EVERYN_SYMBOLIC(prover) nullptr
#endif

struct Prover {
  std::string_view claim;
  Prove closed_form;
  Prove formula;
};

constexpr auto kProvers = std::to_array<Prover>({
    {"counter", EVERYN_SYMBOLIC(prove_counter), EVERYN_SYMBOLIC(prove_counter)},
    {"counter-winner", EVERYN_SYMBOLIC(prove_counter), EVERYN_SYMBOLIC(prove_counter)},
    {"subtraction", prove_by_window, EVERYN_SYMBOLIC(prove_subtraction_formula)},
    {"subtraction-pass", prove_by_window, EVERYN_SYMBOLIC(prove_pass_formula)},
    {"reverse-mex", prove_by_window, nullptr},  // it takes no formula
    {"power-game", EVERYN_SYMBOLIC(prove_power_game), EVERYN_SYMBOLIC(prove_power_game)},
});

const Prover* prover_of(std::string_view claim) {
  return std::ranges::find(kProvers, claim, &Prover::claim);
}

}  // namespace

bool offers_proof(std::string_view claim) { return prover_of(claim) != kProvers.end(); }

void require_offered(std::string_view claim) {
  if (!offers_proof(claim))
    throw BadInput("no proof is offered for {0}; use `everyn sweep {0}`", claim);
}

Result prove(const Claim& claim, const Request& request) {
  require_offered(claim.info().name);
  const Prover& prover = *prover_of(claim.info().name);
  const Prove chosen = request.formula ? prover.formula : prover.closed_form;
  if (chosen == nullptr) {
    throw BadInput(
        "this proof needs BuDDy, and everyn was built without it; install libbdd-dev and build "
        "again");
  }
  return chosen(claim, request);
}

Mismatch confirm(const Claim& claim, u64 n) {
  Findings findings(1);
  claim.auditor()->check(Range{n, n}, findings, StopToken());
  if (findings.listed.items().empty()) {
    throw RunError("the proof finds a mismatch at N = {}, but playing that N finds none", n);
  }
  return findings.listed.items().front();
}

}  // namespace everyn::proof
