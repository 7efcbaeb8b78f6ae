// From a claim's name to the claim: the Counter game, a user's code, or a game of the catalog.
#pragma once

#include "games/catalog.hpp"
#include "options/command_line.hpp"
#include "proofs/proof.hpp"

namespace everyn::cli {

/// Throws BadInput.
std::shared_ptr<const Claim> make_claim(const ClaimRequest& request);

/// Throws BadInput unless a request with a user's solution names its one claim, or none.
void require_winner_claim(const ClaimRequest& request);

/// As make_claim(), for a claim that is computed in this process, and not a user's solution.
std::shared_ptr<const AuditedClaim> make_built_in_claim(const ClaimRequest& request);

/// A claim together with the proof that fits it.
struct ProvableClaim {
  std::shared_ptr<const Claim> claim;
  std::function<proofs::Result(const proofs::Request&)> prove;
};

/// Throws BadInput, also for a game that offers no proof.
ProvableClaim make_provable_claim(const ClaimRequest& request);

/// Throws BadInput, with the nearest name.
const games::GameEntry& require_game(const std::string& name);

/// The `size` that only `everyn table` takes, for a claim with one open heap. Throws BadInput.
u64 read_open_size(games::ParameterReader& parameters);

std::vector<std::string> claim_names();

inline Option claim_option() {
  return {"CLAIM", "", "What to check; see `everyn list` (default: counter)"};
}
inline Option formula_option() {
  return {"--formula", "EXPR", "Check this C expression in n instead of the closed form"};
}

}  // namespace everyn::cli
