// `everyn list`: the claims, their parameters and the kernels of this CPU.
#include "cli/commands.hpp"
#include "counter/kernel.hpp"
#include "games/catalog.hpp"
#include "os/console.hpp"
#include "proof/provers.hpp"
#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

struct Listing {
  std::string name;
  std::string summary;
  std::string source;
  Range domain;
  bool provable = true;
  std::vector<games::ParameterHelp> parameters{};
};

std::vector<Listing> listings() {
  std::vector<Listing> all{
      {"counter", "The Counter game lasts popcount(N-1) moves", "a puzzle", counter::kDomain},
      {"counter-winner", "Louise wins it when that is odd", "a puzzle", counter::kDomain}};
  for (const games::GameEntry& entry : games::catalog()) {
    games::ParameterReader parameters(std::string(entry.name), {});
    const auto game = entry.make(parameters);
    all.push_back({std::string(entry.name), std::string(entry.summary), std::string(entry.source),
                   game->info().domain, proof::offers_proof(*game), parameters.help()});
  }
  return all;
}

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const counter::Kernel& kernel : counter::available_kernels())
    names.emplace_back(kernel.name);
  return names;
}

std::string list_json() {
  Json json{{"schema", kJsonSchema}};
  for (const Listing& listing : listings()) {
    Json parameters = Json::array();
    for (const auto& [name, value, meaning] : listing.parameters) {
      parameters.push_back({{"name", name}, {"default", value}, {"meaning", meaning}});
    }
    json["claims"].push_back({{"name", listing.name},
                              {"summary", listing.summary},
                              {"source", listing.source},
                              {"from", decimal(listing.domain.first)},
                              {"to", decimal(listing.domain.last)},
                              {"parameters", parameters},
                              {"provable", listing.provable}});
  }
  json["kernels"] = kernel_names();
  return json_document(json);
}

std::string list_text() {
  TextTable table;
  for (const Listing& listing : listings()) {
    table.push_back({listing.name, listing.summary + (listing.provable ? " [prove]" : "")});
    for (const auto& [name, value, meaning] : listing.parameters) {
      table.push_back(
          {"", fmt::format("  -p {:<14} {}", fmt::format("{}={}", name, value), meaning)});
    }
  }
  return fmt::format(
      "Claims, with the defaults of their parameters:\n{}\nKernels on this CPU: {} (auto is the "
      "last)\n",
      aligned_text(table), joined(kernel_names(), ", "));
}

}  // namespace

Command list_command() {
  return {"list",
          "List the claims, their parameters, and this CPU's kernels",
          {json_option()},
          {"everyn list"},
          [](const Arguments& arguments) {
            print(arguments.has("--json") ? list_json() : list_text());
            return ExitCode::holds;
          }};
}

}  // namespace everyn::cli
