#include "code_proofs/solution_proof.hpp"

#include <fmt/format.h>

#include "base/stop.hpp"
#include "code_proofs/findings.hpp"
#include "code_proofs/solution_replay.hpp"
#include "text/text.hpp"

namespace everyn::code_proofs {
namespace {

class SolutionProof {
 public:
  SolutionProof(Summary& summary, const ProofOptions& options, const Deadline& deadline)
      : summary_(summary),
        options_(options),
        deadline_(deadline),
        range_(summary.job.inputs.range),
        file_(summary.job.claim.candidate.text),
        solution_(solutions::source_solution(file_, scratch_)) {
    summary.job.claim.judged = {solution_.judged};
  }

  void run(const solutions::NativeCode& native) {
    const std::vector<Code> code{{{.executable = solution_.runnable.launch.command.front(),
                                   .mailbox = solutions::one_game()},
                                  native.recipe}};
    const Prover prover(code, scratch_);
    RealSolution real(solution_, range_);
    const Question question{.subject = solution_.is_program ? Subject::program : Subject::solution,
                            .parameters = {{.keys = range_}},
                            .max_listed = options_.max_listed};
    Decision decision =
        decide(prover, question, real, {.time = deadline_.left(), .smt_file = options_.smt_file});
    const bool has_failed = !decision.answer.causes.empty() || !decision.trial.failed.empty();
    if (solution_.is_program && !has_failed && (real.allow_batches() || decision.answer.holds())) {
      const std::vector<std::string> notes = decision.notes;
      const Answer alone = decision.answer;
      decision = decide_batches(prover, real);
      if (decision.answer.holds() && !alone.holds()) decision.answer = alone;
      decision.notes = notes;
    }
    enter_decision(summary_, decision, question, code);
    const auto& parameters = native.function.parameters;
    if (solution_.is_program
            ? decision.answer.reads_n_as_signed
            : !parameters.empty() && parameters.front().number == detail::kTypeOf<std::int64_t>)
      note_signed_parameter(decision.answer);
    if (decision.answer.decided) return;
    const bool has_both = solution_.is_program && !native.function.name.empty();
    summary_.notes.push_back(fmt::format(
        "No {0}: {1}.{2}\n`everyn check {3}` and `everyn sweep --code {3}` run the code instead, "
        "and so need no model of it.",
        decision.trial.failed.empty() ? "decision" : "proof", printable(decision.answer.obstacle),
        has_both ? fmt::format(" To prove only {}, remove main().", native.function.name) : "",
        shell_word(file_.string())));
  }

  [[nodiscard]] const solutions::Solution& solution() const { return solution_; }

 private:
  // Code that mixes one game with another is beyond the diagrams of many games, but not of few.
  Decision decide_batches(const Prover& prover, RealSolution& real) {
    if (!real.sample().failed.empty()) {
      if (Decision two = decide_up_to(prover, real, 2); !two.answer.causes.empty()) return two;
    }
    Decision all = decide_up_to(prover, real, solutions::kPuzzleMaxGames);
    if (all.answer.decided || !all.answer.too_large || !all.trial.failed.empty()) return all;
    Decision few = decide_up_to(prover, real, kFewGames);
    return few.answer.causes.empty() ? std::move(all) : std::move(few);
  }

  Decision decide_up_to(const Prover& prover, RealSolution& real, std::size_t most_games) {
    Question question{.subject = Subject::program,
                      .parameters = Axes(1 + most_games, {.keys = range_}),
                      .max_listed = std::min<std::size_t>(options_.max_listed, 1)};
    question.parameters.front() = {.bits = 4, .keys = {2, most_games}};
    Decision decision = decide(prover, question, real, {.time = deadline_.left()});
    keep_first_batch(decision.answer);
    return decision;
  }

  // Each N is right as the only game, so the counts of failing batches would not be counts of N.
  static void keep_first_batch(Answer& answer) {
    if (answer.causes.empty()) return;
    answer.exact = false;
    answer.causes.resize(1);
    answer.causes.front().count = "1";
    answer.smallest.assign(answer.smallest.size(), answer.causes.front().first);
  }

  void note_signed_parameter(const Answer& answer) {
    constexpr u64 kSign = u64{1} << 63U;
    if (!answer.exact || answer.causes.empty() || range_.first >= kSign ||
        answer.causes.front().first.keys.front() < kSign) {
      return;
    }
    summary_.notes.push_back(fmt::format(
        "It is right for every N below 2^63{}. Only its signed {} is at fault: it cannot hold a "
        "larger N. Make it an unsigned long long.",
        range_.first > 1 ? " in the range" : "",
        solution_.is_program ? "variable for N" : "parameter"));
  }

  Summary& summary_;
  const ProofOptions& options_;
  const Deadline& deadline_;
  Range range_;
  Path file_;
  process::ScratchFolder scratch_;
  process::OrphanKeeper orphans_{scratch_};
  solutions::Solution solution_;
};

}  // namespace

Summary prove_solution(const ClaimInfo& claim, Range range, const ProofOptions& options,
                       const Deadline& deadline) {
  if (!toolchain::language_of(claim.candidate.text)) {
    throw BadInput(
        "{}: only C and C++ can be proved, so the name must end in .c, .cpp or .cc; use "
        "`everyn check` for anything else",
        quote(claim.candidate.text));
  }
  if (const auto missing = missing_for_proofs()) throw BadInput("{}", *missing);
  Summary summary = open_summary(claim, range);
  try {
    SolutionProof proof(summary, options, deadline);
    if (const auto& code = proof.solution().native) proof.run(*code);
  } catch (const Abandoned&) {
    summary.notes.push_back(fmt::format(
        "No decision: stopped by {}. Raise --time-limit, or narrow the range with --from and --to.",
        deadline.reached().value_or("a signal")));
  }
  summary.seconds = deadline.elapsed();
  return summary;
}

}  // namespace everyn::code_proofs
