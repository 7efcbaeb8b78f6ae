// `everyn equal`: chooses the strongest method that fits two functions and the options.
#include <charconv>
#include <cmath>

#include "base/stop.hpp"
#include "cli/commands.hpp"
#include "code_proofs/findings.hpp"
#include "equal/proof.hpp"
#include "functions/pair_claim.hpp"
#include "options/sweep_options.hpp"
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/suite_report.hpp"
#include "report/text_report.hpp"
#include "run/output_path.hpp"
#include "run/sweep_run.hpp"
#include "text/names.hpp"

namespace everyn::cli {
namespace {

// A sweep cannot stand in for a proof that found undefined behaviour, as it would not see that.
bool has_failures_to_count(const Summary& summary) {
  const auto& evidence = std::get<CodeEvidence>(summary.evidence);
  return summary.verdict() == Verdict::fails &&
         (evidence.is_sample || !evidence.counts_are_exact) &&
         std::ranges::none_of(evidence.causes, [](const FailureCause& cause) {
           return cause.first.kind == MismatchKind::undefined;
         });
}

enum class EqualMethod : std::uint8_t { automatic, sweep, proof };

constexpr auto names_of(EqualMethod /*tag*/) {
  return std::to_array<std::string_view>({"auto", "sweep", "proof"});
}

// A sweep of this many takes minutes, so a larger one must be asked for.
constexpr Count kLargestUnaskedSweep = Count{1} << 36U;
constexpr Seconds kUnaskedProofTime{60};

std::optional<Tolerance> read_tolerance(const Arguments& arguments) {
  arguments.at_most_one_of({"--ulps", "--relative"});
  const std::string name = arguments.has("--ulps") ? "--ulps" : "--relative";
  const auto text = arguments.text(name);
  if (!text) return std::nullopt;
  double limit = -1;
  const auto read = std::from_chars(text->data(), text->data() + text->size(), limit);
  if (read.ptr != text->data() + text->size() || !std::isfinite(limit) || limit < 0)
    throw BadInput("{} {}: write a number from 0 up, such as 0.5 or 1e-6", name, quote(*text));
  return Tolerance{name == "--ulps" ? ErrorUnit::ulp : ErrorUnit::relative, limit};
}

Words named_code(const Arguments& arguments) {
  return arguments.all("FILE") + arguments.all("REFERENCE") + arguments.all("CANDIDATE");
}

// 0 is the reference and 1 the candidate.
equal::FunctionName read_side(const Arguments& arguments, std::size_t side) {
  const Words words = named_code(arguments);
  if (words.size() == 2) return equal::FunctionName::parse(words[side]);
  return {words.front(), words[side + 1], !toolchain::language_of(words.front())};
}

// For a report that says how to go on.
std::string command_text(const Arguments& arguments) {
  std::string command = "everyn equal";
  for (const std::string& word : named_code(arguments)) command += ' ' + shell_word(word);
  for (const std::string name : {"--ulps", "--relative"}) {
    if (const auto limit = arguments.text(name)) command += fmt::format(" {} {}", name, *limit);
  }
  return command;
}

class Equal {
 public:
  explicit Equal(const Arguments& arguments)
      : arguments_(arguments),
        method_(parse_name<EqualMethod>(arguments.text("--method").value_or("auto"), "--method")),
        options_(read_sweep_options(arguments)),
        smt_file_(output_path(arguments, "--smt2")),
        deadline_(options_.time_limit),
        pair_(read_side(arguments, 0), read_side(arguments, 1), read_tolerance(arguments)) {
    options_.command = command_text(arguments);
    const ClaimInfo& claim = pair_.claim();
    if (domain_of(claim.axes)) range_ = options_.bounds.resolve(claim, claim.domain);
    const auto asked_by = sweep_asked_by();
    if (!asked_by) return;
    if (method_ == EqualMethod::proof)
      throw BadInput("{} is for a sweep; leave it out, or leave out --method proof", *asked_by);
    if (!range_) {
      throw BadInput(
          "{} is for a sweep, which takes at most 2^64 inputs, and these functions have "
          "more; wrap them in functions with narrower parameters",
          *asked_by);
    }
    if (smt_file_) throw BadInput("--smt2 is for a proof, and {} for a sweep", *asked_by);
    method_ = EqualMethod::sweep;
  }

  ExitCode estimate() { return run_sweep(options_, claim_factory()); }

  Summary run() {
    if (method_ == EqualMethod::sweep) return sweep();
    Summary summary = proof();
    const bool may_go_on = method_ == EqualMethod::automatic && !deadline_.reached();
    const bool uncounted = has_failures_to_count(summary);
    if (may_go_on && (summary.verdict() == Verdict::incomplete || uncounted) && range_ &&
        range_->size() <= kLargestUnaskedSweep) {
      for (const std::string& note : summary.notes) inform(note);
      // A sweep counts the failures. What was seen before stands if it finds none.
      if (Summary swept = sweep(); !uncounted || swept.verdict() == Verdict::fails) return swept;
    } else if (may_go_on && summary.verdict() == Verdict::incomplete) {
      equal::sample_pair(pair_.functions(), range_, limits(), summary);
      summary.notes.emplace_back(
          range_ ? "The inputs are too many to sweep unasked, so this is a sample. --from and --to "
                   "narrow them, and --method sweep takes any number."
                 : "The inputs are too many for a sweep, so this is a sample.");
    }
    summary.seconds = deadline_.elapsed();
    return summary;
  }

 private:
  // The first thing typed that only a sweep can honour.
  [[nodiscard]] std::optional<std::string> sweep_asked_by() const {
    if (method_ == EqualMethod::sweep) return "--method sweep";
    for (const Option& option : function_sweep_options()) {
      const std::string name = option.long_name();
      const bool is_bound = name == "--from" || name == "--to" || name == "--count";
      const bool suits_all = name == "--json" || name == "--quiet" || name == "--threads" ||
                             name == "--max-listed" || name == "--time-limit" ||
                             name == "--until" || name == "--fail-fast" || name == "--junit" ||
                             name == "--hang-limit";
      if (arguments_.has(name) && !suits_all && !(is_bound && pair_.claim().axes.size() == 1))
        return is_bound ? name + ", with several arguments," : name;
    }
    return std::nullopt;
  }

  [[nodiscard]] ClaimFactory claim_factory() const {
    return [this](const ClaimRequest& request) {
      return pair_claim(pair_.functions(), request.hang_limit);
    };
  }

  [[nodiscard]] equal::TrialLimits limits() const {
    return {Seconds::max(), options_.max_listed, options_.claim.hang_limit};
  }

  [[nodiscard]] Summary sweep() const {
    RemoteWorkers none;
    Summary summary = sweep_to_summary(options_, claim_factory(), none, deadline_);
    summary.notes.emplace_back(
        "This is a sweep. It notices undefined behaviour only by a crash, a wrong result or a "
        "sanitizer's report.");
    return summary;
  }

  [[nodiscard]] Summary proof() const {
    const bool is_asked = method_ == EqualMethod::proof;
    if (const auto missing = code_proofs::missing_for_proofs(); missing && is_asked)
      throw BadInput("{}", *missing);
    Summary summary = code_proofs::open_summary(pair_.claim(), range_);
    if (arguments_.has("CANDIDATE"))
      summary.job.claim.candidate = {CandidateKind::code, named_code(arguments_).front()};
    try {
      // Unless it was asked for, it leaves time for the method after it.
      const Seconds limit = is_asked && options_.time_limit
                                ? deadline_.left()
                                : std::min(kUnaskedProofTime, deadline_.left() / 2);
      equal::prove_pair(pair_, range_, {limit, is_asked, smt_file_}, limits(), summary);
    } catch (const Abandoned&) {
      summary.notes.push_back(
          fmt::format("No proof: stopped by {}.", deadline_.reached().value_or("a signal")));
    }
    if (is_asked && summary.verdict() == Verdict::incomplete)
      summary.notes.emplace_back("Without --method proof, the functions are run instead.");
    return summary;
  }

  const Arguments& arguments_;
  EqualMethod method_;
  SweepOptions options_;
  std::optional<Path> smt_file_;
  Deadline deadline_;
  equal::NamedPair pair_;
  std::optional<Range> range_;
};

void write_junit(const Path& file, const Summary& summary) {
  replace_file(file, junit_report("everyn equal", {&summary, 1}));
}

ExitCode run_equal(const Arguments& arguments) {
  arguments.at_most_one_of({"--junit", "--estimate"});
  const auto junit = output_path(arguments, "--junit");
  // If this run dies, an earlier file must not stand in for its result.
  if (junit && !is_stream(*junit)) {
    Summary unfinished;
    unfinished.job.claim = {.name = "equal", .candidate = {CandidateKind::function}};
    write_junit(*junit, unfinished);
  }
  Equal equal(arguments);
  if (arguments.has("--estimate")) return equal.estimate();
  const Summary summary = equal.run();
  const ExitCode code = print_summary(summary, arguments.has("--json"));
  if (junit) write_junit(*junit, summary);
  return code;
}

}  // namespace

Command equal_command() {
  std::vector<Option> options{
      {"FILE", "", "A file with both functions, or the reference as WHERE:FUNCTION", false, true},
      {"REFERENCE", "", "The function that says what is right, or the candidate as WHERE:FUNCTION",
       false, true},
      {"CANDIDATE", "", "After a file and a reference: the function to check"},
      {"--method", "NAME", "auto, proof or sweep (default: auto, the strongest that fits)"},
      {"--ulps", "X", "Allow an error of X units in the last place"},
      {"--relative", "X", "Allow a relative error of X"},
      {"--smt2", "FILE", "Also write the question as SMT-LIB"}};
  std::ranges::copy(function_sweep_options(), std::back_inserter(options));
  return {"equal",
          "Find out whether two functions, in source or compiled, agree on every input",
          std::move(options),
          {"everyn equal tricks.c popcount_plain popcount",
           "everyn equal old/hash.c:mix new/libhash.so:mix",
           "everyn equal maths.c exp my_expf --ulps 1 --ledger exp.ledger"},
          run_equal};
}

}  // namespace everyn::cli
