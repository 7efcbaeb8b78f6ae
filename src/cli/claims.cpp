#include "cli/claims.hpp"

#include "candidate/solution_claim.hpp"
#include "text/names.hpp"
#include "counter/claim.hpp"
#include "formula/formula.hpp"

namespace everyn::cli {
namespace {

std::shared_ptr<const UserFormula> user_formula_of(const ClaimRequest& request, std::size_t heaps) {
  if (request.candidate.kind != CandidateKind::formula) return nullptr;
  return std::make_shared<formula::Formula>(request.candidate.text, heaps);
}

}  // namespace

std::vector<std::string> claim_names() {
  std::vector<std::string> names{"counter", "counter-winner"};
  for (const games::GameEntry& entry : games::catalog()) names.emplace_back(entry.name);
  return names;
}

const games::GameEntry& require_game(const std::string& name) {
  if (const games::GameEntry* const entry = games::find_game(name)) return *entry;
  throw BadInput("unknown claim {}; did you mean '{}'? See `everyn list`", quote(name),
                 nearest_name(name, claim_names()));
}

std::shared_ptr<const Claim> make_claim(const ClaimRequest& request) {
  const CandidateKind kind = request.candidate.kind;
  if (kind == CandidateKind::function) {
    throw BadInput("claim {} is built into another program; resume its ledger with that program",
                   quote(request.name));
  }
  const bool is_solution = kind == CandidateKind::code || kind == CandidateKind::program;
  const char* const default_name = is_solution ? "counter-winner" : "counter";
  const std::string name = request.name.empty() ? default_name : request.name;
  if (is_solution && name != default_name) {
    throw BadInput(
        "--{} takes a solution that names the Counter game's winner, so the claim is "
        "counter-winner, not {}",
        name_of(kind), quote(name));
  }
  games::ParameterReader parameters(name, request.parameters);
  if (const auto question = counter::question_named(name)) {
    parameters.finish();
    const counter::Kernel& kernel = counter::find_kernel(request.kernel);
    if (is_solution) return candidate::make_solution_claim(request.candidate, kernel);
    return counter::make_claim(*question, kernel, user_formula_of(request, 0));
  }
  auto game = require_game(name).make(parameters);
  if (request.kernel != "auto" && request.kernel != "scalar") {
    throw BadInput("--kernel {}: {} has only the scalar kernel; leave the option out",
                   quote(request.kernel), name);
  }
  auto user_formula = user_formula_of(request, game->box().heaps);
  return std::make_shared<games::GameClaim>(std::move(game), parameters, std::move(user_formula));
}

Option claim_option() { return {"CLAIM", "", "What to check; see `everyn list` (counter)"}; }
Option formula_option() {
  return {"--formula", "EXPR", "Check this C expression in n instead of the closed form"};
}

}  // namespace everyn::cli
