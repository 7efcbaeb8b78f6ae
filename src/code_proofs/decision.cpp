#include "code_proofs/decision.hpp"

#include "base/errors.hpp"
#include "code_proofs/solver.hpp"
#include "os/replace_file.hpp"

namespace everyn::code_proofs {
namespace {

// The share of the time that diagrams get when a solver could take over.
constexpr double kDiagramShare = 0.8;

// Two functions first get small diagrams and then a moment with the solvers, which settle a
// multiplication at once or not at all. Only then are the diagrams allowed their full size.
constexpr int kFirstNodes = 400'000;
constexpr Seconds kFirstSolverTime{1};
constexpr Seconds kPathsTime{2};

// The failures that an answer names and that a run must show, each once.
std::map<Input, FailingInput> runnable_in(const Answer& answer) {
  std::map<Input, FailingInput> named;
  for (const FailingInput& input : answer.smallest) named.emplace(input.keys, input);
  for (const Cause& cause : answer.causes) named.emplace(cause.first.keys, cause.first);
  for (const FailingRegion& region : answer.regions) named.emplace(region.first.keys, region.first);
  std::erase_if(named, [](const auto& entry) { return !entry.second.can_be_run; });
  return named;
}

// A proof that stops short of some inputs, or looks at one call alone, can miss what a sample saw.
void add_uncounted(const Trial& sample, const Question& question, Answer& answer) {
  std::map<Input, FailingInput> listed;
  for (const FailingInput& input : answer.smallest) listed.emplace(input.keys, input);
  const bool is_full = listed.size() >= question.max_listed;
  std::map<MismatchKind, std::vector<FailingInput>> added;
  for (FailingInput seen : sample.failed) {
    // The counts are of single games, not of batches.
    if (seen.keys.size() != question.parameters.size()) continue;
    // Past the end of a full list, it may have been counted.
    if (is_full && (listed.empty() || seen.keys > listed.rbegin()->first)) continue;
    seen.can_be_run = false;
    if (seen.kind != MismatchKind::hang && listed.emplace(seen.keys, seen).second)
      added[seen.kind].push_back(seen);
  }
  if (added.empty()) return;
  for (const auto& [kind, inputs] : added) {
    answer.causes.push_back({.what = "seen in a sample",
                             .count = std::to_string(inputs.size()),
                             .first = std::ranges::min(inputs, {}, &FailingInput::keys)});
  }
  std::ranges::sort(answer.causes, {}, [](const Cause& cause) { return cause.first.keys; });
  answer.smallest.clear();
  for (const auto& [keys, input] : listed) {
    if (answer.smallest.size() < question.max_listed) answer.smallest.push_back(input);
  }
  answer.regions.clear();
  answer.exact = false;
}

// The proof stops at a throw. Only a run has the exception's message.
void describe_exception(const FailingInput& seen, Answer& answer) {
  for (FailingInput& input : answer.smallest) {
    if (input.keys == seen.keys) input = seen;
  }
  for (Cause& cause : answer.causes) {
    if (cause.first.keys == seen.keys) cause.first = seen;
  }
}

class Attempt {
 public:
  Attempt(const Prover& prover, const Question& question, RealBuild& build, const Effort& effort)
      : prover_(prover), question_(question), build_(build), effort_(effort) {}

  Decision run() {
    if (effort_.smt_file) write_question(*effort_.smt_file);
    const Trial sample = build_.sample();
    prove(!sample.failed.empty());
    Answer& answer = decision_.answer;
    decision_.trial.tried = sample.tried;
    if (answer.decided && !answer.holds()) add_uncounted(sample, question_, answer);
    confirm_failures();
    if (answer.decided && !answer.holds()) return decision_;
    for (const FailingInput& failure : sample.failed) {
      if (failure.kind == MismatchKind::hang) answer.to_run.push_back(failure.keys);
      if (failure.kind != MismatchKind::hang) decision_.trial.failed.push_back(failure);
    }
    if (!decision_.trial.failed.empty()) decision_.trial.unlisted = sample.unlisted;
    if (decision_.trial.failed.empty()) add(build_.run(answer.to_run));
    if (answer.holds() && !decision_.trial.failed.empty())
      answer = {.obstacle = "the proof finds no failure, but running the build does"};
    return decision_;
  }

 private:
  [[nodiscard]] Seconds left() const { return effort_.time - watch_.elapsed(); }

  void add(const Trial& trial) {
    decision_.trial.tried += trial.tried;
    std::ranges::copy(trial.failed, std::back_inserter(decision_.trial.failed));
  }

  void write_question(const Path& file) {
    if (!written().smt.empty()) {
      replace_file(file, written().smt);
      return;
    }
    decision_.notes.push_back(fmt::format("No SMT-LIB was written: {}.", written().obstacle));
    // An earlier question must not pass for this one.
    if (std::error_code missing; std::filesystem::is_regular_file(file, missing))
      replace_file(file, "; This question could not be written as SMT-LIB.\n");
  }

  void prove(bool is_known_to_fail) {
    if (is_known_to_fail) {
      by_diagrams(effort_.is_asked_for ? symbolic::kMaxNodes : kFirstNodes);
      return;
    }
    if (question_.subject == Subject::pair) {
      if (by_diagrams(kFirstNodes) || (by_solver(kFirstSolverTime) && decision_.answer.holds()))
        return;
    }
    Decision refuted = decision_;
    if (by_diagrams(symbolic::kMaxNodes) || decision_.answer.decided) return;
    if (refuted.answer.decided) {
      decision_ = std::move(refuted);
    } else if (!by_solver(left())) {
      decision_.answer.obstacle += why_no_solver();
    }
  }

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
    return !decision_.answer.too_large;
  }

  // Nothing if no solver decides in time. An empty input means that there is none.
  std::optional<Input> solve(const std::string& script, Seconds time, std::string* solver) {
    const Axes& axes = question_.parameters;
    const auto solved = ask_solvers(script, axes.size(), prover_.scratch(), std::min(time, left()),
                                    solver != nullptr);
    if (!solved) return std::nullopt;
    if (solver != nullptr) *solver = solved->solver;
    Input keys = solved->failing.value_or(Input());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = axes[i].key_of(keys[i]);
    return keys;
  }

  bool by_solver(Seconds time) {
    if (!has_solver() || written().smt.empty()) return false;
    const auto failing = solve(written().smt, time, &decision_.solver);
    if (!failing) return false;
    decision_.answer = failing->empty() ? Answer{.decided = true, .to_run = inputs_for_paths()}
                                        : answer_at(*failing);
    return true;
  }

  std::vector<Input> inputs_for_paths() {
    std::vector<Input> inputs;
    for (const Stopwatch watch; const std::string& path : written().smt_of_paths) {
      const auto found = solve(path, kPathsTime - watch.elapsed(), nullptr);
      if (found && !found->empty()) inputs.push_back(*found);
    }
    return inputs;
  }

  // The solver only names an input. What goes wrong there is found by a proof of that one input.
  Answer answer_at(const Input& keys) {
    Question single = question_;
    bool is_within = true;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      is_within &= single.parameters[i].keys.contains(keys[i]);
      single.parameters[i].keys = {keys[i], keys[i]};
    }
    Answer answer = is_within ? prover_.ask(single, left()) : Answer{.decided = true};
    answer.exact = false;
    answer.regions.clear();
    if (answer.holds())
      return {.obstacle = decision_.solver + " names an input that it cannot decide"};
    return answer;
  }

  std::string why_no_solver() {
    if (written().smt.empty()) return "; and for a solver, " + written().obstacle;
    return has_solver() ? ", and no solver answered in time"
                        : ", and neither cvc5 nor z3 is installed to try instead";
  }

  // If the build does not show them all, the counts cannot be trusted either.
  void confirm_failures() {
    Answer& answer = decision_.answer;
    std::map<Input, FailingInput> unconfirmed = runnable_in(answer);
    std::vector<Input> inputs;
    for (const auto& [input, failure] : unconfirmed) inputs.push_back(input);
    const Trial trial = build_.run(inputs);
    for (const FailingInput& seen : trial.failed) {
      const FailingInput& told = unconfirmed.at(seen.keys);
      if (seen.kind == MismatchKind::exception && told.detail.starts_with(kThrown))
        describe_exception(seen, answer);
      const bool is_wrong = told.kind == MismatchKind::wrong;
      if (is_wrong == (seen.kind == MismatchKind::wrong) &&
          (!is_wrong || (told.expected == seen.expected && told.actual == seen.actual)))
        unconfirmed.erase(seen.keys);
    }
    if (unconfirmed.empty()) return;
    const FailingInput& first = unconfirmed.begin()->second;
    std::erase_if(answer.causes, [](const Cause& cause) { return cause.first.can_be_run; });
    std::erase_if(answer.smallest, [](const FailingInput& input) { return input.can_be_run; });
    answer.regions.clear();
    answer.exact = false;
    answer.decided = !answer.causes.empty();
    answer.obstacle = first.detail.starts_with(kThrown)
                          ? fmt::format("{} is caught, which is not modelled", first.detail)
                          : fmt::format("the proof finds {}, but running the build does not",
                                        first.detail.empty() ? "a wrong answer" : first.detail);
    if (!answer.decided) add(trial);
  }

  const Prover& prover_;
  const Question& question_;
  RealBuild& build_;
  const Effort& effort_;
  Stopwatch watch_;
  std::optional<Answer> written_;
  Decision decision_;
};

}  // namespace

Decision decide(const Prover& prover, const Question& question, RealBuild& build,
                const Effort& effort) {
  return Attempt(prover, question, build, effort).run();
}

}  // namespace everyn::code_proofs
