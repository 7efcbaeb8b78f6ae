#include "candidate/hints.hpp"
#include "candidate/solution_claim.hpp"
#include "cli/commands.hpp"
#include "os/deadline.hpp"
#include "text/text.hpp"
#include "counter/transcript.hpp"
#include "os/console.hpp"
#include "model/edges.hpp"

namespace everyn::cli {
namespace {

using counter::kDomain;

constexpr Seconds kDefaultCheckTime{10};

// A fault takes many runs to pin down, and must not be lost to the clock.
constexpr Seconds kOvertime{60};

struct StagePlan {
  const char* name;
  double ends_at;  // as a share of the time limit
  Inputs inputs;
};

std::vector<StagePlan> stage_plans() {
  const std::vector<u64> core = core_edge_values(kDomain);
  std::vector<u64> others;
  std::ranges::set_difference(edge_values(kDomain), core, std::back_inserter(others));
  return {{"core edges", 1, Inputs::edges(kDomain, core)},
          {"other edges", 0.6, Inputs::edges(kDomain, std::move(others))},
          {"random values", 0.85, Inputs::random(kDomain, Count{1} << 26U, 1)},
          {"range from 1", 1, Inputs::range({1, u64{1} << 32U})}};
}

void explain(Summary& summary) {
  if (const auto signal = stop_signal())
    summary.notes.push_back(fmt::format("Stopped by {}.", *signal));
  if (summary.verdict() == Verdict::incomplete) {
    summary.notes.emplace_back(
        summary.gaps.empty() ? "A possible fault was still being looked into; raise --time-limit."
                             : "The core edges did not finish; raise --time-limit.");
  }
  if (summary.mismatches.empty()) {
    summary.notes.emplace_back(
        "This is a sample: no other N was tried. `everyn sweep --code` or `--program` covers whole "
        "ranges.");
    return;
  }
  const Mismatch& first = summary.mismatches.front();
  summary.appendix = counter::transcript(first.n);
  if (auto hint = candidate::hint_for(first); hint && summary.stages.front().mismatches > 0)
    summary.hints.push_back(std::move(*hint));
}

ExitCode run_check(const Arguments& arguments) {
  arguments.at_most_one_of({"FILE", "--program"});
  const auto file = arguments.text("FILE");
  if (!file && !arguments.has("--program"))
    throw BadInput("check needs a FILE or --program COMMAND");
  const Seconds limit = arguments.duration("--time-limit").value_or(kDefaultCheckTime);
  const DriverOptions options{.threads = read_threads(arguments), .fail_fast = true};
  catch_stop_signals();
  const auto claim = candidate::make_solution_claim(
      file ? Candidate{CandidateKind::code, *file} : read_claim_request(arguments).candidate,
      counter::find_kernel("auto"));
  claim->self_check();
  std::vector<StagePlan> plans = stage_plans();

  // The verdict rests on the core edges: only they must finish.
  const InputSpec core = plans.front().inputs.spec();
  Summary summary{.job = Job{claim->info(), core},
                  .scope = Scope::sample,
                  .indices = core.indices,
                  .threads = options.threads,
                  .kernel = claim->kernel(),
                  .origin = current_origin()};
  const Stopwatch watch;
  for (StagePlan& plan : plans) {
    Stage& stage = summary.stages.emplace_back(Stage{plan.name, plan.inputs.spec().indices.size()});
    const bool is_core = summary.stages.size() == 1;
    const auto time_is_up = [&] {
      return stop_signal() ||
             watch.elapsed() >
                 limit * plan.ends_at + (claim->has_open_case() ? kOvertime : Seconds(0));
    };
    if (!is_core && (summary.verdict() != Verdict::holds || time_is_up())) continue;
    const Coverage done = sweep_inputs(claim, std::move(plan.inputs), options, time_is_up);
    if (is_core) summary.gaps = RangeSet(core.indices).without(done.covered());
    summary.checked += stage.checked = done.covered().count();
    summary.tally += done.tally();
    stage.mismatches = done.tally().mismatches;
    summary.mismatches = done.mismatches().items();
    summary.undecided = claim->has_open_case();
  }
  summary.seconds = watch.elapsed();
  explain(summary);
  return print_summary(summary, arguments.has("--json"));
}

}  // namespace

Command check_command() {
  return {"check",
          "Try a Counter game solution on the values where solutions break",
          {{"FILE", "", "A C, C++ or Python program, or only its function counterGame"},
           {"--program", "COMMAND", "Any command that speaks the puzzle's format, instead"},
           {"--time-limit", "DURATION", "How long to try (10s)"},
           threads_option(),
           json_option()},
          {"everyn check solution.cpp", "everyn check --program 'java Solution' --time-limit 1m"},
          run_check};
}

}  // namespace everyn::cli
