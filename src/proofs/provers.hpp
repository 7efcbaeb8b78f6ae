// Chooses the proof that fits a claim. A game says for itself what can be proved of it, so a new
// game needs no entry here.
//
// In each result, every mismatch has been confirmed by checking that N in the plain way. The
// provers throw TooHard, or BadInput if the proof needs BuDDy and this build lacks it.
#pragma once

#include "counter/rules.hpp"
#include "games/catalog.hpp"
#include "proofs/proof.hpp"

namespace everyn::proofs {

bool offers_proof(const games::Game& game);

/// The game must offer one.
Result prove_game(const games::GameClaim& claim, const Request& request);

/// `claim` is the Counter game's claim for that question.
Result prove_counter(counter::Question question, const AuditedClaim& claim, const Request& request);

/// See induction.hpp. The range starts at 1.
std::string induction_for_solver(counter::Question question, const Request& request);

}  // namespace everyn::proofs
