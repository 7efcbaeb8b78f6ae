#include "source_proofs/solution_proof.hpp"

#include <fmt/format.h>

#include "base/stop.hpp"
#include "source_proofs/findings.hpp"
#include "source_proofs/solution_replay.hpp"
#include "text/text.hpp"

namespace everyn::source_proofs {
namespace {

// Both call the function as winner_loop.c does.
constexpr std::string_view kCEntry = R"(int everyn_winner_named(const char*, unsigned long);
int everyn_parameter_is_signed = {1:d};
int everyn_solution(unsigned long long everyn_n) {{ return everyn_winner_named({0}(everyn_n), -1); }}
)";
constexpr std::string_view kCppEntry =
    R"(extern "C" int everyn_winner_named(const char*, unsigned long);
static int everyn_winner(const char* name) {{ return everyn_winner_named(name, -1); }}
template <class T> static auto everyn_winner(const T& name) -> decltype(name.data(), 0) {{
  return everyn_winner_named(name.data(), name.size());
}}
extern "C" {{
int everyn_parameter_is_signed = {1:d};
int everyn_solution(unsigned long long everyn_n) {{ return everyn_winner({0}(everyn_n)); }}
}}
)";

Module module_to_prove(const solutions::Solution& solution, const solutions::NativeCode& code) {
  if (solution.is_program) return {code.unit, ""};
  const auto& [name, result, parameters, file, is_weak] = code.function;
  const bool is_signed =
      !parameters.empty() && parameters.front().number == detail::kTypeOf<std::int64_t>;
  return {code.unit, code.unit.language == toolchain::Language::c
                         ? fmt::format(kCEntry, name, is_signed)
                         : fmt::format(kCppEntry, name, is_signed)};
}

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

  void run(const solutions::NativeCode& code) {
    const Prover prover({module_to_prove(solution_, code)}, scratch_);
    Question question{.subject = solution_.is_program ? Subject::program : Subject::solution,
                      .functions = {{"everyn_solution"}},
                      .parameters = {{.keys = range_}},
                      .max_listed = options_.max_listed};
    Decision decision = decide(prover, question, deadline_.left(), options_.smt_file);
    summary_.notes = decision.notes;
    if (decision.holds() && solution_.is_program) {
      question.parameters.push_back(question.parameters.front());
      decision = decide(prover, question, deadline_.left());
      keep_first_pair(decision.answer);
    }
    confirm(decision.answer);
    if (!decision.answer.decided) {
      const bool has_both = solution_.is_program && !code.function.name.empty();
      give_up(decision.answer.obstacle,
              has_both ? fmt::format(" To prove only {}, remove main().", code.function.name) : "");
    } else if (!decision.holds() || replay_agrees()) {
      enter_decision(summary_, decision, question.subject);
      note_signed_parameter(decision.answer);
    }
  }

  [[nodiscard]] const solutions::Solution& solution() const { return solution_; }

 private:
  void give_up(const std::string& reason, const std::string& more_advice = "") {
    summary_.notes.push_back(fmt::format(
        "No decision: {0}.{2}\n`everyn check {1}` and `everyn sweep --code {1}` run the "
        "code instead, and so need no model of it.",
        printable(reason), shell_word(file_.string()), more_advice));
  }

  // Each N is right as the only game, so the counts of failing pairs would not be counts of N.
  static void keep_first_pair(Answer& answer) {
    if (answer.causes.empty()) return;
    answer.exact = false;
    answer.causes.resize(1);
    Cause& cause = answer.causes.front();
    cause.count = "1";
    FailingInput& pair = cause.first;
    pair.detail += fmt::format("{}only in a batch, of the games {} and {}",
                               pair.detail.empty() ? "" : "; ", pair.keys[0], pair.keys[1]);
    answer.smallest.assign(std::min<std::size_t>(answer.smallest.size(), 1), pair);
  }

  void confirm(Answer& answer) {
    const std::vector<FailingInput> wrong = wrong_answers_in(answer);
    std::vector<FailingInput> confirmed = confirmed_by(solution_, wrong);
    if (confirmed.size() == wrong.size()) return;
    answer = with_only(std::move(confirmed), answer);
    if (answer.decided) summary_.notes.emplace_back(kCompilersDiffer);
  }

  bool replay_agrees() {
    const Replay replay = replay_solution(solution_, range_);
    if (!replay.difference.empty()) {
      const bool is_program = solution_.is_program;
      give_up(fmt::format("the source is right{} as clang reads it, but your own build {}",
                          is_program ? " for one or two games" : "", replay.difference),
              fmt::format(
                  " Look for code that depends on {}the compiler, such as the order of arguments.",
                  is_program ? "the number of games, or on " : ""));
      return false;
    }
    std::get<CodeEvidence>(summary_.evidence).replayed = replay.agreed;
    if (!replay.remark.empty()) summary_.notes.push_back(printable(replay.remark));
    return true;
  }

  void note_signed_parameter(const Answer& answer) {
    constexpr u64 kSign = u64{1} << 63U;
    if (!answer.takes_n_as_signed || !answer.exact || answer.causes.empty() ||
        range_.first >= kSign || answer.causes.front().first.keys.front() < kSign) {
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

}  // namespace everyn::source_proofs
