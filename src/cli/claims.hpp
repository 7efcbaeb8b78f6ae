// From a claim's name to the claim: the Counter game, a user's code, or a game of the catalog.
#pragma once

#include "games/catalog.hpp"
#include "options/command_line.hpp"

namespace everyn::cli {

/// Throws BadInput.
std::shared_ptr<const Claim> make_claim(const ClaimRequest& request);

/// Throws BadInput, with the nearest name.
const games::GameEntry& require_game(const std::string& name);

std::vector<std::string> claim_names();

Option claim_option();
Option formula_option();

}  // namespace everyn::cli
