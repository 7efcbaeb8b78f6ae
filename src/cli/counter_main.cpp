// everyn-counter: `everyn sweep` for the Counter game's own closed form on the CPU, and nothing
// else. It lets scripts/run give a first verdict before the rest of everyn is built.
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "counter/claim.hpp"
#include "run/program.hpp"

std::shared_ptr<const everyn::Claim> everyn::cli::make_claim(const ClaimRequest& request) {
  const auto question =
      counter::question_named(request.name.empty() ? counter::kDefaultClaim : request.name);
  if (!question || request.devices || !request.parameters.empty() ||
      request.candidate.kind != CandidateKind::built_in) {
    throw BadInput("everyn-counter only plays the Counter game on the CPU; use everyn");
  }
  return counter::make_claim(*question, counter::find_kernel(request.kernel), nullptr);
}

int main(int argc, char** argv) {
  return everyn::run_program({"everyn", "Sweeps the Counter game", {everyn::cli::sweep_command()}},
                             {argv + 1, argv + argc});
}
