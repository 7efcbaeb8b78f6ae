#include "interpreter/answers.hpp"

#include <fmt/format.h>

#include <set>

#include "base/contract.hpp"
#include "interpreter/diagram_value.hpp"
#include "interpreter/input_space.hpp"
#include "interpreter/subjects.hpp"
#include "interpreter/term_value.hpp"

namespace everyn::interpreter {
namespace {

using proofs::Bit;

class Tally {
 public:
  Tally(const InputSpace& space, const Run& run, std::size_t max_listed)
      : space_(space), run_(run), max_listed_(max_listed) {}

  source_proofs::Answer answer(bool with_regions) {
    Value accounted = run_.answered();
    for (const Fault& fault : run_.faults()) accounted = accounted | fault.inputs;
    ensure(accounted.is(1), "every input has an answer or a fault");
    add_wrong_answers();
    for (const Fault& fault : run_.faults())
      add_cause(space_.set_of(fault.inputs), fault.what, fault.place);
    std::ranges::sort(answer_.causes, {},
                      [](const source_proofs::Cause& c) { return c.first.keys; });
    for (const Input& input : smallest_) answer_.smallest.push_back(described(input));
    if (with_regions && answer_.exact) add_regions();
    answer_.takes_n_as_signed = run_.takes_n_as_signed();
    answer_.decided = true;
    return std::move(answer_);
  }

 private:
  // The inputs for which each bit of the result differs can be a small diagram while their union is
  // not. The smallest of them are then still known, and the count is a lower bound.
  void add_wrong_answers() {
    std::vector<Bit> parts;
    const Bit answered = space_.set_of(run_.answered());
    for (const auto& [expected, actual] : run_.comparisons()) {
      for (const Bit& differs : bits_of(expected ^ actual)) parts.push_back(differs & answered);
    }
    Bit wrong;
    try {
      for (const Bit& part : parts) wrong = wrong | part;
    } catch (const proofs::TooHard&) {
      if (!ever(wrong)) throw;
      answer_.exact = false;
      for (const Bit& part : parts) keep_smallest(part);
    }
    add_cause(wrong, "", {});
    if (!answer_.exact && !smallest_.empty())
      answer_.causes.back().first = described(*smallest_.begin());
  }

  void keep_smallest(const Bit& set) {
    for (Input& input : space_.smallest(set, max_listed_)) smallest_.insert(std::move(input));
    while (smallest_.size() > max_listed_) smallest_.erase(std::prev(smallest_.end()));
  }

  void add_cause(const Bit& set, const std::string& what, const Place& place) {
    if (!ever(set)) return;
    answer_.causes.push_back(
        {what, place.file, place.line, space_.count(set), described(space_.smallest(set, 1)[0])});
    keep_smallest(set);
    sets_.push_back(set);
  }

  void add_regions() {
    Bit failing;
    for (const Bit& set : sets_) failing = failing | set;
    const unsigned level = level_for_tiles(space_.set_of(Value::truth(true)).count());
    const auto no_detail = [](u64 n) { return Mismatch{n}; };
    for (const Region& region : proofs::regions_of(failing.by_tile(level), level, no_detail)) {
      answer_.regions.push_back({region.values.last, fmt::to_string(region.mismatches),
                                 described({region.values.first})});
    }
  }

  [[nodiscard]] source_proofs::FailingInput described(const Input& input) const {
    for (const Fault& fault : run_.faults()) {
      if (space_.at(fault.inputs, input) == 1)
        return {.keys = input,
                .kind = fault.kind,
                .detail = fault.what + fault.place.text(),
                .game = input.size() - 1};
    }
    source_proofs::FailingInput wrong{input};
    for (const auto& [expected, actual] : run_.comparisons()) {
      wrong.expected = space_.at(expected, input);
      wrong.actual = space_.at(actual, input);
      if (wrong.expected != wrong.actual || wrong.game + 1 == run_.comparisons().size()) break;
      ++wrong.game;
    }
    return wrong;
  }

  const InputSpace& space_;
  const Run& run_;
  std::size_t max_listed_;
  source_proofs::Answer answer_;
  std::set<Input> smallest_;
  std::vector<Bit> sets_;
};

}  // namespace

source_proofs::Answer answer_by_diagrams(std::span<const Ir> ir,
                                         const source_proofs::Question& question) {
  const InputSpace space(question);
  Run run(ir, question, space.arguments());
  const bool is_one_game =
      question.subject != source_proofs::Subject::pair && question.parameters.size() == 1;
  source_proofs::Answer answer = Tally(space, run, question.max_listed).answer(is_one_game);
  if (answer.causes.empty()) run.require_later_calls_alike();
  return answer;
}

std::string question_as_smt(std::span<const Ir> ir, const source_proofs::Question& question) {
  Terms terms;
  std::vector<Value> arguments;
  Value in_ranges = Value::truth(true);
  for (const Axis& parameter : question.parameters) {
    const Value bits = terms.variable(fmt::format("a{}", arguments.size()), parameter.bits);
    const auto below = parameter.format == ValueFormat::signed_number ? less_signed : less;
    if (const u64 first = parameter.keys.first; first > 0)
      in_ranges = in_ranges & ~below(bits, bits.like(parameter.bits_at(first)));
    if (const u64 last = parameter.keys.last; last < low_mask(parameter.bits))
      in_ranges = in_ranges & ~below(bits.like(parameter.bits_at(last)), bits);
    arguments.push_back(bits);
  }
  Run run(ir, question, arguments);
  Value fails = Value::truth(false);
  for (const Fault& fault : run.faults()) fails = fails | fault.inputs;
  for (const auto& [expected, actual] : run.comparisons()) fails = fails | ~equal(expected, actual);
  run.require_later_calls_alike();
  return "; Written by everyn. a0, a1, ... are the arguments. It asserts that for some of them the "
         "code\n"
         "; fails: `unsat` confirms the claim, and `sat` refutes it.\n" +
         terms.script(in_ranges & fails);
}

}  // namespace everyn::interpreter
