#include "machine/answers.hpp"

#include <fmt/format.h>

#include <set>

#include "base/contract.hpp"
#include "machine/input_space.hpp"
#include "proofs/values_of_n.hpp"
#include "symbolic/smt.hpp"

namespace everyn::machine {
namespace {

using code_proofs::Subject;

constexpr std::size_t kMostSolverPaths = 64;

class Tally {
 public:
  Tally(const code_proofs::Question& question, const InputSpace& space, const Run& run)
      : question_(question), space_(space), run_(run) {}

  code_proofs::Answer answer() {
    Word accounted = run_.answered() | run_.excluded();
    for (const Fault& fault : run_.faults()) accounted = accounted | fault.inputs;
    ensure(!ever(space_.set_of(~accounted)), "every input has an answer or a fault");
    answer_.too_large = run_.is_too_large();
    for (const Fault& fault : run_.faults()) {
      const Bit inputs = sure_part(fault.inputs, fault.place);
      if (fault.kind) {
        add_cause(inputs, &fault);
      } else {
        leave_open(inputs, fault.text() + (answer_.too_large ? "" : " is not modelled"));
      }
    }
    add_wrong_answers();
    std::ranges::sort(answer_.causes, {}, [](const code_proofs::Cause& c) { return c.first.keys; });
    for (const Input& input : smallest_) answer_.smallest.push_back(described(input));
    if (question_.subject != Subject::pair && question_.parameters.size() == 1 && answer_.exact)
      add_regions();
    if (question_.builds.front().is_condition && answer_.exact)
      answer_.excluded = space_.count(sure_part(run_.excluded()));
    answer_.reads_n_as_signed = run_.reads_n_as_signed();
    answer_.decided = answer_.exact || !answer_.causes.empty();
    return std::move(answer_);
  }

  [[nodiscard]] std::vector<Input> inputs_for_paths() const {
    std::set<BDD> seen;
    std::set<Input> inputs;
    for (const Word& path : run_.paths()) {
      if (!seen.insert(path.bit(0).node()).second) continue;
      for (const Input& input : space_.smallest(space_.set_of(path), 1))
        inputs.insert(games_in(input));
    }
    return {inputs.begin(), inputs.end()};
  }

 private:
  // The first key of a program with many games says how many of the others count.
  [[nodiscard]] Input games_in(const Input& input) const {
    if (question_.subject != Subject::program || input.size() == 1) return input;
    return {input.begin() + 1, input.begin() + 1 + static_cast<std::ptrdiff_t>(input.front())};
  }

  void leave_open(const Bit& set, const std::string& obstacle) {
    if (!ever(set)) return;
    if (std::exchange(answer_.exact, false)) answer_.obstacle = obstacle;
    answer_.to_run.push_back(games_in(space_.smallest(set, 1).front()));
  }

  // The inputs for which it holds whichever way the free choices go.
  Bit sure_part(const Word& condition, const Place& place = {}) {
    Bit possible = space_.set_of(condition);
    if (!ever(possible)) return possible;
    const Bit unsure = possible & space_.set_of(~condition);
    const std::string what =
        fmt::format("a result that depends on an address{} or unwritten bytes",
                    question_.subject == Subject::program ? ", the digits of N" : "");
    leave_open(unsure, Fault{{}, what, place, {}}.text() + " is not modelled");
    return and_not(possible, unsure);
  }

  // The inputs for which each bit of the result differs can be a small diagram while their union is
  // not. The smallest of them are then still known, and the count is a lower bound.
  void add_wrong_answers() {
    std::vector<Word> parts;
    for (const auto& [expected, actual] : run_.comparisons()) {
      for (unsigned i = 0; i < expected.width(); ++i)
        parts.push_back(extract(expected ^ actual, i, 1) & run_.answered());
    }
    for (const Word& part : parts) static_cast<void>(part.bit(0));
    Word wrong;
    try {
      for (const Word& part : parts) {
        if (ever(wrong | part)) wrong = wrong | part;
      }
    } catch (const symbolic::TooHard&) {
      answer_.exact = false;
      answer_.too_large = true;
      for (const Word& part : parts) keep_smallest(sure_part(part));
    }
    add_cause(sure_part(wrong), nullptr);
  }

  void keep_smallest(const Bit& set) {
    for (Input& input : space_.smallest(set, question_.max_listed))
      smallest_.insert(std::move(input));
    while (smallest_.size() > question_.max_listed) smallest_.erase(std::prev(smallest_.end()));
  }

  // Null for a wrong answer.
  void add_cause(const Bit& set, const Fault* fault) {
    if (!ever(set)) return;
    sets_.emplace_back(set, fault);
    const Fault shown = fault != nullptr ? *fault : Fault();
    answer_.causes.push_back({shown.what, shown.place.file, shown.place.line, space_.count(set),
                              described(space_.smallest(set, 1).front())});
    keep_smallest(set);
  }

  void add_regions() {
    Bit failing;
    for (const auto& [set, fault] : sets_) failing = failing | set;
    const auto no_detail = [](u64 n) { return Mismatch{n}; };
    for (const everyn::Region& region :
         proofs::regions_of(failing, question_.parameters.front().keys, no_detail))
      answer_.regions.push_back({region.values.last, fmt::to_string(region.mismatches),
                                 described({region.values.first})});
  }

  [[nodiscard]] code_proofs::FailingInput described(const Input& input) const {
    code_proofs::FailingInput found{games_in(input)};
    for (const auto& [set, fault] : sets_) {
      if (fault == nullptr || space_.at(Word::of({&set, 1}), input) == 0) continue;
      return {.keys = found.keys,
              .kind = fault->kind.value_or(MismatchKind::crash),
              .detail = fault->text(),
              .game = found.keys.size() - 1,
              .can_be_run = !fault->in_checked_build && fault->kind != MismatchKind::hang};
    }
    for (const auto& [expected, actual] : run_.comparisons()) {
      found.expected = space_.at(expected, input);
      found.actual = space_.at(actual, input);
      if (found.expected != found.actual || found.game + 1 == run_.comparisons().size()) break;
      ++found.game;
    }
    return found;
  }

  const code_proofs::Question& question_;
  const InputSpace& space_;
  const Run& run_;
  code_proofs::Answer answer_;
  std::set<Input> smallest_;
  std::vector<std::pair<Bit, const Fault*>> sets_;
};

}  // namespace

code_proofs::Answer answer_by_diagrams(const code_proofs::Question& question) {
  const InputSpace space(question);
  Run run(question, space.givens());
  code_proofs::Answer answer = Tally(question, space, run).answer();
  if (!answer.holds()) return answer;
  run.require_later_calls_alike();
  Tally tally(question, space, run);
  answer = tally.answer();
  if (answer.holds()) answer.to_run = tally.inputs_for_paths();
  return answer;
}

code_proofs::Answer answer_as_smt(const code_proofs::Question& question) {
  if (question.subject == Subject::program)
    throw NotModelled("the input of a program is not modelled");
  Givens givens;
  std::vector<Word> variables;
  const auto variable = [&](unsigned width) {
    return variables.emplace_back(Word::variable(static_cast<unsigned>(variables.size()), width));
  };
  Word in_ranges = Word::truth(true);
  for (const Axis& axis : question.parameters) {
    const Word bits = givens.arguments.emplace_back(variable(axis.bits));
    const Word flipped = bits ^ bits.like(axis.format == ValueFormat::number ? 0 : axis.top_bit());
    in_ranges =
        in_ranges &
        is_within(is_float(axis.format) ? choose(sign_of(bits), ~bits, flipped) : flipped, axis);
  }
  givens.free_choice = [&] { return variable(1); };
  Run run(question, givens);
  if (run.is_too_large()) throw symbolic::TooHard(run.faults().back().what);
  run.require_later_calls_alike();
  Word fails = ~(run.answered() | run.excluded());
  for (const auto& [expected, actual] : run.comparisons())
    fails = fails | (run.answered() & (expected != actual));
  for (const Fault& fault : run.faults()) {
    if (!fault.kind && (fault.inputs.is(1) || run.answered().is(0)))
      throw NotModelled(fault.text() + " is not modelled");
  }
  const auto script = [&](const Word& condition) {
    return symbolic::smt_declarations(variables) + smt_assertion(in_ranges & condition) +
           "(check-sat)\n";
  };
  std::set<std::string> paths;
  for (const Word& path : run.paths()) {
    if (paths.size() < kMostSolverPaths) paths.insert(script(path));
  }
  return {.smt =
              "; Written by everyn. a0, a1, ... are the arguments. It asserts that for some of "
              "them the\n"
              "; code fails, or does what is not modelled: `unsat` confirms the claim.\n" +
              script(fails),
          .smt_of_paths = {paths.begin(), paths.end()}};
}

}  // namespace everyn::machine
