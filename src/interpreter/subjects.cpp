#include "interpreter/subjects.hpp"

#include <fmt/format.h>

namespace everyn::interpreter {
namespace {

constexpr unsigned kResultBits = 65;

// The closed form. `everyn prove counter-winner` proves it equal to the game.
Value winner_of(const Value& n) {
  return resized(extract(apply(Op::popcount, n - n.like(1)), 0, 1), kResultBits);
}

}  // namespace

Run::Run(std::span<const Ir> modules, const source_proofs::Question& question,
         const std::vector<Value>& arguments) {
  for (const Value& argument : arguments) arguments_.emplace_back(argument);
  if (question.subject == source_proofs::Subject::program) {
    run_program(modules.front());
    return;
  }
  const Value first = run_function(modules, question.functions.at(0));
  if (question.subject == source_proofs::Subject::pair) {
    comparisons_.push_back({first, run_function(modules, question.functions.at(1))});
  } else {
    comparisons_.push_back({winner_of(arguments.at(0)), first});
    note_sign(callees_.front().machine, "everyn_parameter_is_signed");
  }
  answered_ = flow_.guard;
}

void Run::note_sign(Machine& machine, const std::string& variable) {
  const auto flag = machine.variable(variable);
  takes_n_as_signed_ = flag && !flag->is(0);
}

void Run::run_program(const Ir& ir) {
  Machine machine(ir, flow_);
  machine.call("everyn_start",
               {Datum(Value(64, arguments_.size())), arguments_.front(), arguments_.back()});
  machine.run_constructors();
  if (ever(flow_.guard)) machine.call("everyn_run_main", {});
  flow_.refuse_if(Value::truth(true), "a program that outlives its exit");
  faults_ = flow_.take_faults();
  const Arrival exits = machine.take_exits();
  answered_ = exits.inputs;
  for (std::size_t i = 0; i < std::min(arguments_.size(), exits.values.size()); ++i)
    comparisons_.push_back(
        {winner_of(arguments_[i].bits), resized(exits.values[i].bits, kResultBits)});
  note_sign(machine, "everyn_reads_signed");
}

// Each function gets a process of its own, so that neither can lean on what the other has set up.
Value Run::run_function(std::span<const Ir> modules, const source_proofs::Function& function) {
  Callee& callee = callees_.emplace_back(modules[function.module], flow_);
  callee.symbol = function.symbol;
  callee.machine.run_constructors();
  callee.at_start = callee.machine.memory().snapshot();
  callee.result = call(callee);
  for (Fault& fault : flow_.take_faults()) {
    if (!function.title.empty()) fault.what += " in " + function.title;
    faults_.push_back(std::move(fault));
  }
  return resized(callee.result, kResultBits, function.signed_result);
}

Value Run::call(Callee& callee) {
  callee.machine.take_over();
  if (!ever(flow_.guard)) return {};
  const Datum result = callee.machine.call(callee.symbol, arguments_);
  return integer(result, flow_);
}

// By induction. All that a call may leave behind is made stale, which means that it could be
// anything. If a call on such a memory gives the same result, and leaves all else as it was, then
// so does every call.
void Run::require_later_calls_alike() {
  constexpr int kMostTries = 4;
  for (Callee& callee : callees_) {
    Memory& memory = callee.machine.memory();
    Memory::Snapshot before = callee.at_start;
    for (int tries = 0; memory.forget(before, tries > 0); ++tries) {
      before = memory.snapshot();
      const Value result = call(callee);
      if (tries == kMostTries || !flow_.take_faults().empty() ||
          ever(flow_.guard & ~equal(result, callee.result))) {
        throw NotModelled("a result that depends on earlier calls");
      }
    }
  }
}

}  // namespace everyn::interpreter
