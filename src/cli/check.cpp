// `everyn check`: a solution of the Counter game, tried where solutions break.
#include "cli/commands.hpp"
#include "os/signals.hpp"
#include "report/text_report.hpp"
#include "solutions/solution_claim.hpp"
#include "solutions/staged_check.hpp"
#include "text/text.hpp"
#include "toolchain/compiler.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kDefaultCheckTime{10};

ExitCode run_check(const Arguments& arguments) {
  arguments.at_most_one_of({"FILE", "--program"});
  const auto file = arguments.text("FILE");
  if (!file && !arguments.has("--program"))
    throw BadInput("check needs a FILE or --program COMMAND");
  const Seconds limit = arguments.duration("--time-limit").value_or(kDefaultCheckTime);
  const unsigned threads = read_threads(arguments);
  catch_stop_signals();
  const auto claim = solutions::make_solution_claim(
      file ? Candidate{CandidateKind::code, *file} : read_claim_request(arguments).candidate,
      counter::find_kernel("auto"));
  Summary summary = solutions::check_in_stages(claim, threads, limit);
  if (summary.verdict() == Verdict::holds && file && toolchain::language_of(*file)) {
    summary.notes.push_back(
        fmt::format("`everyn prove --code {}` can settle all 2^64 of them.", shell_word(*file)));
  }
  return print_summary(summary, arguments.has("--json"));
}

}  // namespace

Command check_command() {
  return {"check",
          "Try a Counter game solution on the values where solutions break",
          {{"FILE", "", "A C, C++ or Python program, or only its function counterGame"},
           {"--program", "COMMAND", "Any command that speaks the puzzle's format, instead"},
           {"--time-limit", "DURATION", "How long to try (default: 10s)"},
           threads_option(),
           json_option()},
          {"everyn check solution.cpp", "everyn check --program 'java Solution' --time-limit 1m"},
          run_check};
}

}  // namespace everyn::cli
