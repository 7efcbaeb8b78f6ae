#include "source_proofs/decision.hpp"

#include "base/errors.hpp"
#include "os/replace_file.hpp"
#include "source_proofs/solver.hpp"

namespace everyn::source_proofs {
namespace {

// The share of the time that diagrams get when a solver could take over.
constexpr double kDiagramShare = 0.8;

// Two functions first get small diagrams and then a moment with the solvers, which settle a
// multiplication at once or not at all. Only then are the diagrams allowed their full size.
constexpr int kFirstNodes = 400'000;
constexpr Seconds kFirstSolverTime{1};

// The solver only names an input. What goes wrong there is found by interpreting that one input.
Answer answer_at(const Prover& prover, Question question, const std::vector<u64>& bits) {
  for (std::size_t i = 0; i < bits.size(); ++i) {
    Axis& parameter = question.parameters[i];
    const u64 key = parameter.key_of(bits[i]);
    if (!parameter.keys.contains(key)) return {};
    parameter.keys = {key, key};
  }
  Answer answer = prover.ask(std::move(question));
  answer.exact = false;
  answer.regions.clear();
  return answer;
}

class Attempt {
 public:
  Attempt(const Prover& prover, const Question& question, Seconds limit)
      : prover_(prover), question_(question), limit_(limit) {}

  Decision run(const std::optional<Path>& smt_file) {
    if (smt_file && written().smt.empty()) {
      decision_.notes.push_back(fmt::format("No SMT-LIB was written: {}.", written().obstacle));
      // An earlier question must not pass for this one.
      if (std::error_code missing; std::filesystem::is_regular_file(*smt_file, missing))
        replace_file(*smt_file, "; This question could not be written as SMT-LIB.\n");
    } else if (smt_file) {
      replace_file(*smt_file, written().smt);
    }
    if (question_.subject == Subject::pair && has_solver()) {
      if (by_diagrams(kFirstNodes) || (by_solver(kFirstSolverTime) && decision_.holds()))
        return decision_;
    }
    Decision refuted = decision_;
    if (by_diagrams(kMaxNodes)) return decision_;
    if (refuted.answer.decided) return refuted;
    if (!by_solver(left())) decision_.answer.obstacle += why_no_solver();
    return decision_;
  }

 private:
  [[nodiscard]] Seconds left() const { return limit_ - watch_.elapsed(); }

  const Answer& written() {
    Question for_solver = question_;
    for_solver.as_smt = true;
    if (!written_) written_ = prover_.ask(for_solver, left());
    return *written_;
  }

  // False if the diagrams grew too large.
  bool by_diagrams(int max_nodes) {
    Question capped = question_;
    capped.max_nodes = max_nodes;
    decision_.solver.clear();
    decision_.answer = prover_.ask(capped, has_solver() ? left() * kDiagramShare : left());
    return !decision_.answer.too_large && (decision_.answer.exact || max_nodes == kMaxNodes);
  }

  bool by_solver(Seconds time) {
    if (written().smt.empty()) return false;
    const auto solved = ask_solvers(written().smt, question_.parameters.size(), prover_.scratch(),
                                    std::min(time, left()));
    if (!solved) return false;
    decision_.solver = solved->solver;
    decision_.answer =
        solved->failing ? answer_at(prover_, question_, *solved->failing) : Answer{.decided = true};
    if (solved->failing && decision_.answer.causes.empty())
      decision_.answer = {.obstacle = solved->solver + " names an input that does not fail"};
    return true;
  }

  std::string why_no_solver() {
    if (written().smt.empty()) return "; and for a solver, " + written().obstacle;
    return has_solver() ? ", and no solver answered in time"
                        : ", and neither cvc5 nor z3 is installed to try instead";
  }

  const Prover& prover_;
  const Question& question_;
  Seconds limit_;
  Stopwatch watch_;
  std::optional<Answer> written_;
  Decision decision_;
};

}  // namespace

Decision decide(const Prover& prover, const Question& question, Seconds limit,
                const std::optional<Path>& smt_file) {
  Decision decision = Attempt(prover, question, limit).run(smt_file);
  if (const auto doubt = decision.holds() ? prover.doubt() : std::nullopt)
    decision.answer = {.obstacle = *doubt};
  return decision;
}

}  // namespace everyn::source_proofs
