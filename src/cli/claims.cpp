#include "cli/claims.hpp"

#include "counter/claim.hpp"
#include "formula/formula.hpp"
#include "gpu/choice.hpp"
#include "gpu/device_claim.hpp"
#include "gpu/opencl_device.hpp"
#include "options/device_list.hpp"
#include "os/console.hpp"
#include "os/environment.hpp"
#include "proofs/provers.hpp"
#include "solutions/solution_claim.hpp"
#include "text/names.hpp"

namespace everyn::cli {
namespace {

std::shared_ptr<const UserFormula> user_formula_of(const ClaimRequest& request, std::size_t heaps) {
  if (request.candidate.kind != CandidateKind::formula) return nullptr;
  return std::make_shared<formula::Formula>(request.candidate.text, heaps);
}

std::string name_in(const ClaimRequest& request) {
  return request.name.empty() ? counter::kDefaultClaim : request.name;
}

void refuse_open_size(const ClaimRequest& request) {
  if (!request.parameters.contains("size")) return;
  throw BadInput("-p size: only `everyn table` takes a size for this claim; bound N with --to");
}

const counter::Kernel& counter_kernel(const std::string& name, const ClaimRequest& request) {
  refuse_open_size(request);
  games::ParameterReader(name, request.parameters).finish();
  return counter::find_kernel(request.kernel);
}

std::shared_ptr<const games::GameClaim> make_game_claim(const ClaimRequest& request,
                                                        bool to_prove) {
  games::ParameterReader parameters(request.name, request.parameters);
  auto game = require_game(request.name).make(parameters);
  if (to_prove && !proofs::offers_proof(*game))
    throw BadInput("no proof is offered for {0}; use `everyn sweep {0}`", request.name);
  if (game->box().size == 0) refuse_open_size(request);
  if (request.kernel != "auto" && request.kernel != "scalar") {
    throw BadInput("--kernel {}: {} has only the scalar kernel; leave the option out",
                   quote(request.kernel), request.name);
  }
  auto user_formula = user_formula_of(request, game->box().heaps);
  return std::make_shared<games::GameClaim>(std::move(game), parameters, std::move(user_formula));
}

// A campaign cannot know whether its sweep has a GPU kernel, so it only says that it has GPUs.
gpu::DeviceChoice devices_for(const ClaimRequest& request) {
  if (request.devices) return gpu::choose_devices(*request.devices);
  try {
    if (!environment_variable("EVERYN_PREFER_GPU").empty()) return gpu::choose_devices("gpu");
  } catch (const BadInput& reason) {
    warn(fmt::format("the job's GPUs stay idle: {}", reason.what()));
  }
  return {};
}

// It stays on the CPU if it has no GPU kernel.
std::shared_ptr<const Claim> on_devices(std::shared_ptr<const AuditedClaim> claim,
                                        const ClaimRequest& request) {
  const auto question = counter::question_named(name_in(request));
  if (!question || !has_gpu_kernel({claim->info(), {.kind = request.inputs}})) return claim;
  const gpu::DeviceChoice choice = devices_for(request);
  if (choice.devices.empty()) return claim;
  gpu::KernelRequest kernel{*question};
  if (request.candidate.kind == CandidateKind::formula)
    kernel.formula = formula::Formula(request.candidate.text).expression();
  std::vector<std::shared_ptr<gpu::Device>> devices;
  for (const auto& info : choice.devices) devices.push_back(gpu::opencl_device(info, kernel));
  return gpu::device_claim(std::move(claim), std::move(devices), choice.uses_cpu);
}

}  // namespace

u64 read_open_size(games::ParameterReader& parameters) {
  return parameters.number("size", 256, {1, kMaxU64}, "the table holds N below it");
}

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
  if (kind != CandidateKind::code && kind != CandidateKind::program)
    return on_devices(make_built_in_claim(request), request);
  require_winner_claim(request);
  return solutions::make_solution_claim(request.candidate, counter::find_kernel(request.kernel));
}

void require_winner_claim(const ClaimRequest& request) {
  const std::string name = "counter-winner";
  if (!request.name.empty() && request.name != name) {
    throw BadInput(
        "--{} takes a solution that names the Counter game's winner, so the claim is {}, not {}",
        name_of(request.candidate.kind), name, quote(request.name));
  }
  games::ParameterReader(name, request.parameters).finish();
}

std::shared_ptr<const AuditedClaim> make_built_in_claim(const ClaimRequest& request) {
  const std::string name = name_in(request);
  const auto question = counter::question_named(name);
  if (!question) return make_game_claim(request, false);
  const counter::Kernel& kernel = counter_kernel(name, request);
  return counter::make_claim(*question, kernel, user_formula_of(request, 0));
}

ProvableClaim make_provable_claim(const ClaimRequest& request) {
  if (const auto question = counter::question_named(name_in(request))) {
    const auto claim = make_built_in_claim(request);
    return {claim, [question = *question, claim](const proofs::Request& asked) {
              return proofs::prove_counter(question, *claim, asked);
            }};
  }
  const auto claim = make_game_claim(request, true);
  return {claim,
          [claim](const proofs::Request& asked) { return proofs::prove_game(*claim, asked); }};
}

}  // namespace everyn::cli
