// `everyn list`: one line for each claim and the kernels of this CPU, or all about one claim.
#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "counter/kernel.hpp"
#include "games/catalog.hpp"
#include "gpu/choice.hpp"
#include "os/console.hpp"
#include "proofs/provers.hpp"
#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

struct Listing {
  games::GameEntry entry;
  ClaimInfo info;
  bool provable = true;
  std::vector<games::ParameterHelp> parameters{};
  bool open_heap = true;
};

std::vector<games::ParameterHelp> table_parameters(const Listing& listing) {
  games::ParameterReader parameters(std::string(listing.entry.name), {});
  if (listing.open_heap) read_open_size(parameters);
  return parameters.help();
}

Listing counter_listing(std::string_view name, std::string_view summary, std::string_view rules) {
  return {{name, summary, rules, "a puzzle", nullptr, "The Counter game"},
          ClaimInfo{.domain = counter::kDomain}};
}

Listing listing_of(const std::string& name) {
  if (name == "counter") {
    return counter_listing(
        "counter", "The Counter game lasts popcount(N-1) moves",
        "A counter starts at N. A move halves it if it is a power of two, and otherwise takes off "
        "the largest power of two below it. The game ends at 1. The value is the number of moves, "
        "and the closed form is popcount(N-1).");
  }
  if (name == "counter-winner") {
    return counter_listing("counter-winner", "Louise wins it when that is odd",
                           "Louise and Richard take turns at the game of `counter`, and Louise "
                           "starts. Whoever cannot move loses. The value is 1 if Louise wins, and "
                           "the closed form is that popcount(N-1) is odd.");
  }
  const games::GameEntry& entry = require_game(name);
  games::ParameterReader parameters(name, {});
  const auto game = entry.make(parameters);
  return {entry, game->info(), proofs::offers_proof(*game), parameters.help(),
          game->box().size == 0};
}

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const counter::Kernel& kernel : counter::available_kernels())
    names.emplace_back(kernel.name);
  return names;
}

struct DeviceListing {
  std::vector<gpu::cl::DeviceInfo> devices{};
  std::string missing{};  ///< Why there is none.
};

DeviceListing list_devices() {
  try {
    return {gpu::installed_devices()};
  } catch (const std::runtime_error& error) {
    return {.missing = error.what()};
  }
}

std::string devices_text() {
  const auto [devices, missing] = list_devices();
  TextTable rows;
  for (const gpu::cl::DeviceInfo& device : devices) {
    rows.push_back({fmt::format("opencl:{}", device.number), device.name,
                    device.is_gpu ? "a GPU" : "not a GPU",
                    counted(device.compute_units, "compute unit")});
  }
  return devices.empty() ? fmt::format("No devices: {}\n", missing)
                         : "Devices:\n" + aligned_text(rows);
}

Json parameters_json(const std::vector<games::ParameterHelp>& help) {
  Json parameters = Json::array();
  for (const games::ParameterHelp& parameter : help) {
    parameters.push_back(
        {{"name", parameter.name}, {"default", parameter.value}, {"meaning", parameter.meaning}});
  }
  return parameters;
}

std::string list_json(const std::vector<std::string>& names) {
  Json json{{"schema", kJsonSchema}};
  for (const std::string& name : names) {
    const Listing listing = listing_of(name);
    json["claims"].push_back({{"name", name},
                              {"summary", listing.entry.summary},
                              {"source", listing.entry.source},
                              {"from", decimal(listing.info.domain.first)},
                              {"to", decimal(listing.info.domain.last)},
                              {"parameters", parameters_json(listing.parameters)},
                              {"table_parameters", parameters_json(table_parameters(listing))},
                              {"provable", listing.provable},
                              {"family", listing.entry.family},
                              {"rules", listing.entry.rules}});
  }
  json["kernels"] = kernel_names();
  Json& devices = json["devices"] = Json::array();
  for (const DeviceListing all = list_devices(); const gpu::cl::DeviceInfo& device : all.devices) {
    devices.push_back({{"device", fmt::format("opencl:{}", device.number)},
                       {"name", device.name},
                       {"gpu", device.is_gpu}});
  }
  return json_document(json);
}

std::string catalog_text() {
  const std::vector<std::string> names = claim_names();
  const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
  std::string text;
  std::string_view family;
  for (const std::string& name : names) {
    const Listing listing = listing_of(name);
    if (listing.entry.family != family) {
      text += fmt::format("{}{}:\n", family.empty() ? "" : "\n", listing.entry.family);
      family = listing.entry.family;
    }
    text += fmt::format("  {:<{}}  {}{}\n", name, width, listing.entry.summary,
                        listing.provable ? " [prove]" : "");
  }
  return fmt::format(
      "{}\n`everyn list CLAIM` gives a claim's rules, parameters and source.\n"
      "Kernels on this CPU: {} (auto is the last)\n{}",
      text, joined(kernel_names(), ", "), devices_text());
}

std::string indented_paragraph(std::string_view prose) {
  constexpr std::size_t kWidth = 80;
  std::string text;
  std::string line = " ";
  for (const std::string_view word : split(prose, ' ')) {
    if (line.size() + word.size() >= kWidth) text += std::exchange(line, " ") + '\n';
    line += fmt::format(" {}", word);
  }
  return text + line + '\n';
}

std::string_view settled_text(ScopeRule rule) {
  switch (rule) {
    case ScopeRule::any_range: return "any range";
    case ScopeRule::prefix: return "a range from 0";
    case ScopeRule::power_of_two_prefix: return "0..2^k-1";
    case ScopeRule::whole_domain: break;
  }
  return "the whole domain only";
}

std::string parameters_text(std::string_view heading,
                            const std::vector<games::ParameterHelp>& help) {
  if (help.empty()) return "";
  TextTable rows;
  for (const auto& [name, value, meaning, allowed] : help) {
    rows.push_back(
        {fmt::format("-p {}={}", name, value),
         allowed.last == kMaxU64 ? meaning : fmt::format("{} ({})", meaning, range_text(allowed))});
  }
  return fmt::format("\n{}:\n{}", heading, aligned_text(rows));
}

std::string claim_text(const Listing& listing) {
  const games::GameEntry& entry = listing.entry;
  TextTable facts{{"rules from", std::string(entry.source)},
                  {"domain", range_text(listing.info.domain)},
                  {"exhaustive on", std::string(settled_text(listing.info.scope_rule))},
                  {"proof", listing.provable ? "offered" : "none offered"}};
  if (!listing.info.totals.empty()) facts.push_back({"totals", joined(listing.info.totals, ", ")});
  return fmt::format("{}: {}\n\n{}\n{}{}{}", entry.name, entry.summary,
                     indented_paragraph(entry.rules), aligned_text(facts),
                     parameters_text("Parameters, with their defaults", listing.parameters),
                     parameters_text("Only for `everyn table`", table_parameters(listing)));
}

ExitCode run_list(const Arguments& arguments) {
  const auto name = arguments.text("CLAIM");
  if (arguments.has("--json")) {
    print(list_json(name ? std::vector{*name} : claim_names()));
  } else {
    print(name ? claim_text(listing_of(*name)) : catalog_text());
  }
  return ExitCode::holds;
}

}  // namespace

Command list_command() {
  return {"list",
          "List the claims, this CPU's kernels and the GPUs, or describe one claim",
          {{"CLAIM", "", "Give its rules, parameters and source"}, json_option()},
          {"everyn list", "everyn list wythoff"},
          run_list};
}

}  // namespace everyn::cli
