// `everyn equal`: from what was typed to the checks of two functions.
#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "equal/method.hpp"
#include "html/html_report.hpp"
#include "library/suite.hpp"
#include "options/function_options.hpp"
#include "os/replace_file.hpp"
#include "report/suite_report.hpp"
#include "run/output_path.hpp"
#include "text/names.hpp"

namespace everyn::cli {
namespace {

Words named_code(const Arguments& arguments) {
  return arguments.all("FILE") + arguments.all("REFERENCE") + arguments.all("CANDIDATE");
}

// 0 is the reference and 1 the candidate.
equal::FunctionName read_side(const Arguments& arguments, std::size_t side) {
  const Words words = named_code(arguments);
  if (words.size() == 2) return equal::FunctionName::parse(words[side]);
  return {words.front(), words[side + 1], !toolchain::language_of(words.front())};
}

// A bare name is of the reference's file, or of the candidate's if the reference has no source.
std::optional<equal::FunctionName> read_condition(const Arguments& arguments) {
  const auto typed = arguments.text("--where");
  if (!typed) return std::nullopt;
  if (typed->find(':') != typed->find("::")) return equal::FunctionName::parse(*typed);
  const Path reference = read_side(arguments, 0).where;
  const Path candidate = read_side(arguments, 1).where;
  const bool is_the_candidates = !toolchain::language_of(reference) &&
                                 (reference == "mpfr" || toolchain::language_of(candidate));
  return {{is_the_candidates ? candidate : reference, *typed, !arguments.has("CANDIDATE")}};
}

// For a report that says how to go on.
std::string command_text(const Arguments& arguments) {
  std::string command = "everyn equal";
  for (const std::string& word : named_code(arguments)) command += ' ' + shell_word(word);
  if (const auto condition = arguments.text("--where"))
    command += " --where " + shell_word(*condition);
  return command;
}

// Some options only a sweep or a sample can honour.
equal::Method read_method(const Arguments& arguments, std::size_t parameters) {
  const auto typed =
      parse_name<equal::Method>(arguments.text("--method").value_or("auto"), "--method");
  Words asking{"--inputs",   "--inputs-from", "--samples",  "--seed",   "--device",
               "--estimate", "--ledger",      "--revision", "--notify", "--shard",
               "--gaps-of",  "--recheck",     "--redo-host"};
  if (parameters > 1) asking = Words{"--from", "--to", "--count"} + asking;
  const auto found =
      std::ranges::find_if(asking, [&](const std::string& name) { return arguments.has(name); });
  if (found == asking.end() && typed != equal::Method::sweep) return typed;
  const std::string asked_by = typed == equal::Method::sweep ? "--method sweep" : *found;
  if (typed == equal::Method::proof)
    throw BadInput("{} is for a sweep; leave it out, or leave out --method proof", asked_by);
  if (arguments.has("--smt2"))
    throw BadInput("--smt2 is for a proof, and {} for a sweep", asked_by);
  return equal::Method::sweep;
}

std::vector<equal::BuiltPair> build_results(equal::NamedPair& pair, const Arguments& arguments,
                                            const SweepOptions& options) {
  const FunctionRequest& request = options.claim.functions;
  const bool sets_rounding = options.all_roundings || request.rounding;
  const auto only = arguments.number("--result", {1, pair.results()});
  std::vector<equal::BuiltPair> built;
  for (std::size_t result = 0; result < pair.results(); ++result) {
    if (only.value_or(result + 1) == result + 1)
      built.push_back(pair.build(result, request, sets_rounding));
  }
  return built;
}

ExitCode run_equal(const Arguments& arguments) {
  arguments.at_most_one_of({"--junit", "--estimate"});
  arguments.at_most_one_of({"--html", "--estimate"});
  const auto junit = output_path(arguments, "--junit");
  // If this run dies, an earlier file must not stand in for its result.
  if (junit && !is_stream(*junit)) {
    Summary unfinished;
    unfinished.job.claim = {.name = "equal", .candidate = {CandidateKind::function}};
    replace_file(*junit, junit_report("everyn equal", {&unfinished, 1}));
  }
  SweepOptions options = read_sweep_options(arguments);
  options.command = command_text(arguments);
  const auto smt_file = output_path(arguments, "--smt2");
  const auto page = output_path(arguments, "--html");
  const Deadline deadline(options.time_limit);
  equal::NamedPair pair(read_side(arguments, 0), read_side(arguments, 1),
                        read_condition(arguments));
  const std::vector<equal::BuiltPair> results = build_results(pair, arguments, options);
  const equal::Comparison how{
      read_method(arguments, results.front().functions.info.axes.size()), smt_file,
      arguments.has("CANDIDATE") ? arguments.text("FILE") : std::nullopt, pair.scratch(), deadline};

  std::vector<SuiteCheck> checks;
  for (const equal::BuiltPair& built : results) {
    const Parameters& parameters = built.functions.info.parameters;
    const std::string number = parameters.contains("result") ? parameters.at("result") : "";
    checks.push_back({"result" + number, number.empty() ? "" : " --result " + number,
                      std::bind_front(&equal::BuiltPair::completed_for, &built),
                      [&](const SweepOptions& own) { return compare(built, own, how); }});
  }
  RemoteWorkers none;
  Suite suite("everyn equal", checks, options, junit, none);
  if (suite.has_several() && (page || smt_file))
    throw BadInput(
        "{} is for one check; name one mode with --rounding, and one result with --result",
        page ? "--html" : "--smt2");
  if (options.estimate) return suite.estimate();
  const std::vector<Summary> summaries = suite.run(deadline);
  if (page) replace_file(*page, html_report(summaries.front()));
  return exit_code_of(suite_verdict(summaries));
}

}  // namespace

Command equal_command() {
  std::vector<Option> options{
      {"FILE", "", "A file with both functions, or the reference as WHERE:FUNCTION or mpfr:NAME",
       false, true},
      {"REFERENCE", "", "The function that says what is right, or the candidate as WHERE:FUNCTION",
       false, true},
      {"CANDIDATE", "", "After a file and a reference: the function to check"},
      {"--method", "NAME", "auto, proof or sweep (default: auto, the strongest that fits)"},
      {"--where", "FUNCTION",
       "Only inputs for which this function of the reference's file is true"},
      {"--result", "K", "Compare only the K-th result, where some come through pointers"},
      {"--smt2", "FILE", "Also write the question as SMT-LIB"},
      html_option()};
  std::ranges::copy(function_sweep_options(), std::back_inserter(options));
  return {"equal",
          "Find out whether two functions, in source or compiled, agree on every input",
          std::move(options),
          {"everyn equal tricks.c popcount_plain popcount",
           "everyn equal old/hash.c:mix new/libhash.so:mix",
           "everyn equal maths.c exp my_expf --ulps 1 --ledger exp.ledger",
           "everyn equal mpfr:cosh libm.so.6:cosh --ulps 1 --html cosh.html"},
          run_equal};
}

}  // namespace everyn::cli
