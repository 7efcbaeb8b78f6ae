// `everyn prove`: runs the proof that fits the claim, and gives it up when the time is out.
#include <future>
#include <thread>

#include "cli/claims.hpp"
#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "code_proofs/solution_proof.hpp"
#include "counter/claim.hpp"
#include "counter/group.hpp"
#include "formula/parser.hpp"
#include "os/console.hpp"
#include "os/deadline.hpp"
#include "os/exit.hpp"
#include "os/replace_file.hpp"
#include "proofs/provers.hpp"
#include "report/text_report.hpp"
#include "text/text.hpp"

namespace everyn::cli {
namespace {

constexpr Seconds kDefaultProofTime{25};
constexpr Seconds kDefaultCodeProofTime{60};

void write_induction(const Path& path, const ClaimInfo& claim, const proofs::Request& request) {
  const auto question = counter::question_named(claim.name);
  if (!question)
    throw BadInput("--smt2 writes the Counter game's induction; it does not apply to {}",
                   claim.name);
  if (request.range.first != 1) {
    throw BadInput("--smt2 with --from {}: an induction starts at 1; leave --from out",
                   request.range.first);
  }
  replace_file(path, proofs::induction_for_solver(*question, request));
}

void conclude(Summary& summary, proofs::Result result) {
  summary.extent.gaps = {};
  summary.extent.checked = summary.extent.asked();
  summary.failures = {result.failing, std::move(result.smallest), std::move(result.regions)};
  ProofEvidence evidence;
  for (proofs::Conclusion& conclusion : result.conclusions) {
    evidence.statements.push_back(
        {std::move(conclusion.statement), conclusion.holds ? Verdict::holds : Verdict::fails});
  }
  summary.evidence = std::move(evidence);
}

void give_up(Summary& summary, std::string_view reason) {
  summary.notes.push_back(
      fmt::format("No decision: {}. Try `everyn sweep` with the same formula, or a smaller range "
                  "with --from and --to.",
                  reason));
}

ExitCode run_prove_code(const Arguments& arguments) {
  const Deadline deadline(arguments.duration("--time-limit").value_or(kDefaultCodeProofTime));
  const ClaimRequest typed = read_claim_request(arguments);
  require_winner_claim(typed);
  ClaimInfo info = counter::claim_info(counter::Question::winner);
  info.candidate = typed.candidate;
  info.revision.clear();
  const Range range = read_bounds(arguments).resolve(info, info.domain);
  const code_proofs::ProofOptions options{read_max_listed(arguments),
                                          output_path(arguments, "--smt2")};
  return print_summary(code_proofs::prove_solution(info, range, options, deadline),
                       arguments.has("--json"));
}

ExitCode run_prove(const Arguments& arguments) {
  if (arguments.has("--code")) return run_prove_code(arguments);
  const Deadline deadline(arguments.duration("--time-limit").value_or(kDefaultProofTime));
  const ClaimRequest typed = read_claim_request(arguments);
  const ProvableClaim provable = make_provable_claim(typed);
  const ClaimInfo& info = provable.claim->info();
  proofs::Request request{.range = read_bounds(arguments).resolve(info, info.domain),
                          .max_listed = read_max_listed(arguments)};
  if (typed.candidate.kind == CandidateKind::formula)
    request.formula = formula::parse(typed.candidate.text, 1);
  if (const auto path = output_path(arguments, "--smt2")) write_induction(*path, info, request);

  Summary summary{.job = Job{info, {InputKind::range, request.range, request.range}},
                  .scope = scope_of(info, request.range),
                  .extent = Extent{request.range, RangeSet(request.range)},
                  .evidence = ProofEvidence(),
                  .origin = current_origin()};
  const auto print_result = [&] {
    summary.seconds = deadline.elapsed();
    return print_summary(summary, arguments.has("--json"));
  };

  // BuDDy cannot be interrupted, so it gets a thread that can be left behind.
  auto proof = std::async(std::launch::async, [&] { return provable.prove(request); });
  while (proof.wait_for(Seconds(0.02)) != std::future_status::ready) {
    if (const auto reason = deadline.reached()) {
      give_up(summary, "stopped by " + *reason);
      exit_at_once(static_cast<int>(print_result()));
    }
  }
  try {
    conclude(summary, proof.get());
  } catch (const Abandoned&) {
    give_up(summary, "stopped by " + deadline.reached().value_or("a signal"));
  } catch (const symbolic::TooHard&) {
    give_up(summary, fmt::format("the decision diagrams need more than {} nodes",
                                 grouped(symbolic::kMaxNodes)));
  }
  return print_result();
}

}  // namespace

Command prove_command() {
  std::vector<Option> options = bound_options();
  options.insert(
      options.end(),
      {
          claim_option(),
          parameter_option(),
          formula_option(),
          {"--code", "FILE", "Prove this C or C++ solution of the Counter game instead"},
          {"--smt2", "FILE",
           "Also write the induction, or the question about the code, as SMT-LIB"},
          {"--time-limit", "DURATION", "Give up after this long (default: 25s; with --code, 60s)"},
          max_listed_option(),
          json_option(),
      });
  return {
      "prove",
      "Settle every N of the domain at once, by running the same source on symbolic bits",
      std::move(options),
      {"everyn prove", "everyn prove --code solution.cpp",
       "everyn prove --formula 'popcount(n) + ctz(n) - 1'",
       "everyn prove --smt2 counter.smt2 && z3 counter.smt2", "everyn prove reverse-mex -p pass=1"},
      run_prove};
}

}  // namespace everyn::cli
