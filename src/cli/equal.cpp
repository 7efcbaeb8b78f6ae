// `everyn equal`: chooses the strongest method that fits two functions and the options.
#include <charconv>
#include <cmath>

#include "base/stop.hpp"
#include "cli/commands.hpp"
#include "code/findings.hpp"
#include "code/pair_methods.hpp"
#include "options/sweep_options.hpp"
#include "os/console.hpp"
#include "os/replace_file.hpp"
#include "report/suite_report.hpp"
#include "report/text_report.hpp"
#include "run/output_path.hpp"
#include "text/names.hpp"

namespace everyn::cli {
namespace {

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

class Equal {
 public:
  explicit Equal(const Arguments& arguments)
      : arguments_(arguments),
        method_(parse_name<EqualMethod>(arguments.text("--method").value_or("auto"), "--method")),
        options_(read_sweep_options(arguments)),
        proof_{options_.max_listed, output_path(arguments, "--smt2")},
        deadline_(options_.time_limit),
        pair_(word("FILE"), word("REFERENCE"), word("CANDIDATE"), read_tolerance(arguments)) {
    const ClaimInfo& claim = pair_.claim();
    if (domain_of(claim.axes)) range_ = options_.bounds.resolve(claim, claim.domain);
  }

  /// The result, or else the program that will give it.
  std::variant<Summary, FileDescriptor> run() {
    const auto asked_by = sweep_asked_by();
    if (asked_by && method_ == EqualMethod::proof)
      throw BadInput("{} is for a sweep; leave it out, or leave out --method proof", *asked_by);
    if (asked_by && !range_) {
      throw BadInput(
          "{} is for a sweep, which takes at most 2^64 inputs, and these functions have "
          "more; wrap them in functions with narrower parameters",
          *asked_by);
    }
    if (asked_by && proof_.smt_file)
      throw BadInput("--smt2 is for a proof, and {} for a sweep", *asked_by);
    if (asked_by) return code::build_sweep(pair_);
    Summary summary = proof();
    if (summary.verdict() == Verdict::incomplete && method_ == EqualMethod::automatic &&
        !deadline_.reached()) {
      if (range_ && range_->size() <= kLargestUnaskedSweep) {
        for (const std::string& note : summary.notes) inform(note);
        return code::build_sweep(pair_);
      }
      summary = sample_after(summary);
    }
    summary.seconds = deadline_.elapsed();
    return summary;
  }

  /// The sweep's own command line. Its name is the command that would start it again.
  [[nodiscard]] std::vector<std::string> sweep_command() const {
    std::vector<std::string> command{"everyn equal"};
    for (const char* name : {"FILE", "REFERENCE", "CANDIDATE"})
      command[0] += ' ' + shell_word(word(name));
    for (const std::string name : {"--ulps", "--relative"}) {
      if (arguments_.has(name)) command[0] += fmt::format(" {} {}", name, word(name));
    }
    for (const Option& option : function_sweep_options()) {
      const std::string name = option.long_name();
      if (!arguments_.has(name) || name == "--time-limit") continue;
      if (option.value.empty()) {
        command.push_back(name);
        continue;
      }
      for (const std::string& value : arguments_.all(name))
        command.push_back(fmt::format("{}={}", name, value));
    }
    if (options_.time_limit)
      command.push_back(
          fmt::format("--time-limit={:.3f}s", std::max(deadline_.left().count(), 0.001)));
    return command;
  }

 private:
  [[nodiscard]] std::string word(const std::string& name) const {
    return arguments_.text(name).value_or("");
  }

  // The first thing typed that only a sweep can honour.
  [[nodiscard]] std::optional<std::string> sweep_asked_by() const {
    if (method_ == EqualMethod::sweep) return "--method sweep";
    for (const Option& option : function_sweep_options()) {
      const std::string name = option.long_name();
      const bool is_bound = name == "--from" || name == "--to" || name == "--count";
      const bool suits_all = name == "--json" || name == "--quiet" || name == "--threads" ||
                             name == "--max-listed" || name == "--time-limit" ||
                             name == "--fail-fast" || name == "--junit" || name == "--hang-limit";
      if (arguments_.has(name) && !suits_all && !(is_bound && pair_.claim().axes.size() == 1))
        return is_bound ? name + ", with several arguments," : name;
    }
    return std::nullopt;
  }

  [[nodiscard]] Summary without_proof(const std::string& reason) const {
    Summary summary = code::open_summary(pair_.claim(), range_);
    summary.notes.push_back(fmt::format("No proof: {}.", reason));
    return summary;
  }

  [[nodiscard]] Summary proof() const {
    const bool is_asked = method_ == EqualMethod::proof;
    const auto missing = code::missing_for_proofs();
    if (missing && is_asked) throw BadInput("{}", *missing);
    Summary summary;
    try {
      // Unless it was asked for, it leaves time for the method after it.
      const Seconds limit = is_asked && options_.time_limit
                                ? deadline_.left()
                                : std::min(kUnaskedProofTime, deadline_.left() / 2);
      if (pair_.has_floats()) {
        summary = without_proof("floating-point parameters and results are not modelled");
      } else {
        summary =
            missing ? without_proof(*missing) : code::prove_pair(pair_, range_, proof_, limit);
      }
    } catch (const Abandoned&) {
      summary = without_proof("stopped by " + deadline_.reached().value_or("a signal"));
    }
    if (is_asked && summary.verdict() == Verdict::incomplete)
      summary.notes.emplace_back("Without --method proof, the functions are run instead.");
    return summary;
  }

  [[nodiscard]] Summary sample_after(const Summary& proof) const {
    Summary summary = code::sample_pair(pair_, range_, options_.max_listed);
    summary.notes.insert(summary.notes.begin(), proof.notes.begin(), proof.notes.end());
    summary.notes.emplace_back(
        range_ ? "The inputs are too many to sweep unasked, so this is a sample. --from and --to "
                 "narrow them, and --method sweep takes any number."
               : "The inputs are too many for a sweep, so this is a sample.");
    return summary;
  }

  const Arguments& arguments_;
  EqualMethod method_;
  SweepOptions options_;
  code::ProofOptions proof_;
  Deadline deadline_;
  code::FunctionPair pair_;
  std::optional<Range> range_;
};

void write_junit(const Path& file, const Summary& summary) {
  replace_file(file, junit_report("everyn equal", {&summary, 1}));
}

ExitCode run_equal(const Arguments& arguments) {
  const auto junit = output_path(arguments, "--junit");
  // If this run dies, an earlier file must not stand in for its result.
  if (junit && !is_stream(*junit)) {
    Summary unfinished;
    unfinished.job.claim = {.name = "equal", .candidate = {CandidateKind::function}};
    write_junit(*junit, unfinished);
  }
  std::optional<Equal> equal(std::in_place, arguments);
  const auto result = equal->run();
  const std::vector<std::string> command = equal->sweep_command();
  equal.reset();
  if (const auto* summary = std::get_if<Summary>(&result)) {
    const ExitCode code = print_summary(*summary, arguments.has("--json"));
    if (junit) write_junit(*junit, *summary);
    return code;
  }
  poll_deadline();
  if (!arguments.has("--json"))
    print(
        "Method: a sweep, which runs both functions and does not look for undefined "
        "behaviour.\n\n");
  code::run_sweep_program(std::get<FileDescriptor>(result), command);
}

}  // namespace

Command equal_command() {
  std::vector<Option> options{
      {"FILE", "", "A C or C++ file", false, true},
      {"REFERENCE", "", "The name of the function that says what is right", false, true},
      {"CANDIDATE", "", "The name of the function to check", false, true},
      {"--method", "NAME", "auto, proof or sweep (default: auto, the strongest that fits)"},
      {"--ulps", "X", "Allow an error of X units in the last place"},
      {"--relative", "X", "Allow a relative error of X"},
      {"--smt2", "FILE", "Also write the question as SMT-LIB"}};
  std::ranges::copy(function_sweep_options(), std::back_inserter(options));
  return {"equal",
          "Find out whether two C or C++ functions agree on every input",
          std::move(options),
          {"everyn equal tricks.c popcount_plain popcount",
           "everyn equal maths.c exp my_expf --ulps 1 --ledger exp.ledger"},
          run_equal};
}

}  // namespace everyn::cli
