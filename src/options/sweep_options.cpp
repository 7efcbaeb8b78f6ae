#include "options/sweep_options.hpp"

#include "inputs/input_reader.hpp"
#include "inputs/input_text.hpp"
#include "options/function_options.hpp"
#include "os/resources.hpp"
#include "text/duration.hpp"
#include "text/names.hpp"
#include "text/number.hpp"

namespace everyn {
namespace {

std::optional<Count> read_count(const Arguments& arguments, const std::string& name) {
  const auto typed = arguments.text(name);
  return typed ? std::optional{parse_count(*typed, name, 1, Count{1} << 64U)} : std::nullopt;
}

Parameters read_parameters(const Arguments& arguments) {
  Parameters parameters;
  for (const std::string& pair : arguments.all("--parameter")) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || equals == 0)
      throw BadInput("-p {}: write KEY=VALUE", quote(pair));
    if (!parameters.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw BadInput("-p {}: that parameter is given twice; keep one", quote(pair));
    }
  }
  return parameters;
}

std::optional<Seconds> read_time_limit(const Arguments& arguments) {
  const auto limit = arguments.duration("--time-limit");
  const auto until = arguments.text("--until");
  if (!until) return limit;
  const Date now = std::chrono::system_clock::now();
  return std::clamp(parse_until(*until, "--until", now) - now, Seconds::zero(),
                    limit.value_or(Seconds::max()));
}

void read_inputs(const Arguments& arguments, SweepOptions& options) {
  if (arguments.text("--inputs") != "search")
    arguments.at_most_one_of({"--inputs", "--inputs-from"});
  options.inputs_from = arguments.text("--inputs-from");
  if (options.inputs_from == "") throw BadInput("--inputs-from: the file name is empty");
  options.inputs = parse_name<InputKind>(
      arguments.text("--inputs").value_or(options.inputs_from ? "file" : "range"), "--inputs");
  if (options.inputs == InputKind::file && !options.inputs_from)
    throw BadInput("--inputs file: write --inputs-from FILE instead");
  for (const char* name : {"--samples", "--seed"}) {
    if (arguments.has(name) && options.inputs != InputKind::random &&
        options.inputs != InputKind::search) {
      throw BadInput("{} applies only to random inputs; add --inputs random", name);
    }
  }
  options.samples = read_count(arguments, "--samples");
  options.seed = arguments.number("--seed").value_or(options.seed);
}

}  // namespace

std::optional<u64> Bounds::first(const ClaimInfo& claim) const {
  return from ? std::optional{read_bound(*from, "--from", claim, End::from)} : std::nullopt;
}

Range Bounds::resolve(const ClaimInfo& claim, Range otherwise, Count default_size) const {
  const u64 start = first(claim).value_or(otherwise.first);
  if (count) {
    if (start + *count - 1 > claim.domain.last) {
      throw BadInput("--count {}: outside the domain of {}; keep N within {}", *count,
                     claim_title(claim), inputs_range_text(claim.domain, claim));
    }
    return {start, static_cast<u64>(start + *count - 1)};
  }
  const u64 last = to ? read_bound(*to, "--to", claim, End::to)
                      : static_cast<u64>(std::min<Count>(start + default_size - 1, otherwise.last));
  if (start > last) {
    throw BadInput("--from {} is above --to {}; swap them", short_input_text(start, claim),
                   short_input_text(last, claim));
  }
  return {start, last};
}

Option json_option() { return {"--json", "", "Print the result as one JSON object"}; }
Option max_listed_option() {
  return {"--max-listed", "K", "List the K smallest mismatches (default: 20); counting goes on"};
}
Option threads_option() {
  return {"--threads", "T", "Worker threads (default: all that the job may use)"};
}
Option device_option() {
  return {"--device", "LIST",
          "cpu, gpu, or opencl:I from `everyn list`; several as gpu,cpu (default: cpu)"};
}
Option parameter_option() {
  return {"-p,--parameter", "KEY=VALUE", "A parameter of the claim; see `everyn list`", true};
}

std::vector<Option> bound_options() {
  return {
      {"--from", "A", "First N, such as 1e9, 0xFF or 2^64-1e6 (default: the start of the domain)"},
      {"--to", "B", "Last N, included; `max` is 2^64-1"},
      {"--count", "K", "Number of values, instead of --to"}};
}

std::vector<Option> common_sweep_options() {
  std::vector<Option> options = bound_options();
  options.insert(
      options.end(),
      {
          {"--inputs", "KIND", "range, spread (the range in scattered order), edges or random"},
          {"--inputs-from", "FILE", "Check the inputs in FILE: one a line, with # comments"},
          {"--samples", "K", "Number of random inputs (default: 1e6)"},
          {"--seed", "S", "Seed of the random inputs (default: 1)"},
          threads_option(),
          device_option(),
          max_listed_option(),
          {"--fail-fast", "", "Stop at the first mismatch"},
          {"--estimate", "", "Measure briefly and print the time that the job needs"},
          {"--ledger", "FILE", "Save progress in FILE, and resume from it"},
          {"--revision", "TEXT",
           "Bind the ledger to this word of yours, and not to the bytes of your code"},
          {"--time-limit", "DURATION", "Stop after 90s, 1h30m or 08:00:00 of this run"},
          {"--until", "TIME", "Stop by this time of day, such as 07:00"},
          {"--notify", "COMMAND",
           "Run it at the first mismatch, at a fault and at the end, with the JSON report as its "
           "input"},
          {"--shard", "I/N", "Take the I-th of N equal shares of the job"},
          {"--gaps-of", "LEDGER",
           "Take the job from LEDGER, and let --shard share out only what it lacks"},
          {"--recheck", "SHARE", "Run a share, such as 5%, of the ledger's finished work again"},
          {"--redo-host", "NAME", "Drop that host's work from the ledger, and do it again", true},
          json_option(),
          {"--quiet", "", "Print no progress"},
      });
  return options;
}

std::size_t read_max_listed(const Arguments& arguments) {
  return arguments.number("--max-listed", {0, kMaxListed}).value_or(kDefaultListed);
}

unsigned read_threads(const Arguments& arguments) {
  const auto typed = arguments.number("--threads", {1, max_threads()});
  return typed ? static_cast<unsigned>(*typed) : usable_threads();
}

Bounds read_bounds(const Arguments& arguments) {
  arguments.at_most_one_of({"--to", "--count"});
  return {arguments.text("--from"), arguments.text("--to"), read_count(arguments, "--count")};
}

ClaimRequest read_claim_request(const Arguments& arguments) {
  arguments.at_most_one_of({"--formula", "--code", "--program"});
  if (arguments.text("CLAIM") == "") throw BadInput("the claim's name is empty; see `everyn list`");
  ClaimRequest request{.name = arguments.text("CLAIM").value_or(""),
                       .parameters = read_parameters(arguments),
                       .kernel = arguments.text("--kernel").value_or("auto"),
                       .hang_limit = arguments.duration("--hang-limit"),
                       .devices = arguments.text("--device"),
                       .functions = read_function_request(arguments)};
  for (const CandidateKind kind :
       {CandidateKind::formula, CandidateKind::code, CandidateKind::program}) {
    if (auto text = arguments.text(fmt::format("--{}", name_of(kind))))
      request.candidate = {kind, std::move(*text)};
  }
  return request;
}

SweepOptions read_sweep_options(const Arguments& arguments) {
  SweepOptions options;
  options.claim = read_claim_request(arguments);
  options.bounds = read_bounds(arguments);
  read_inputs(arguments, options);
  for (const char* name : {"CLAIM", "--parameter", "--formula", "--from", "--to", "--count",
                           "--inputs", "--inputs-from"}) {
    options.describes_job |= arguments.has(name);
  }
  options.all_roundings = arguments.text("--rounding") == "all";
  options.threads = read_threads(arguments);
  options.max_listed = read_max_listed(arguments);
  options.fail_fast = arguments.has("--fail-fast");
  options.estimate = arguments.has("--estimate");
  options.ledger = arguments.text("--ledger");
  options.revision = arguments.text("--revision");
  if (options.revision == "") throw BadInput("--revision: the text is empty");
  options.time_limit = read_time_limit(arguments);
  options.notify = arguments.text("--notify");
  if (options.notify == "") throw BadInput("--notify: the command is empty");
  if (const auto shard = arguments.text("--shard")) options.shard = parse_shard(*shard);
  options.gaps_of = arguments.text("--gaps-of");
  arguments.at_most_one_of({"--recheck", "--redo-host"});
  options.recheck = arguments.share("--recheck");
  options.redo_hosts = arguments.all("--redo-host");
  options.json = arguments.has("--json");
  options.quiet = arguments.has("--quiet");
  return options;
}

}  // namespace everyn
