#include "interpreter/machine.hpp"

#include <fmt/format.h>

#include <bit>
#include <ranges>

#include "interpreter/arithmetic.hpp"
#include "text/text.hpp"

namespace everyn::interpreter {
namespace {

constexpr std::size_t kMaxDepth = 1000;
constexpr u64 kMaxRounds = u64{1} << 20U;

// Rounds in which some inputs leave and others stay. Terms never show that none is left.
constexpr u64 kMaxPartings = 4096;
constexpr u64 kMaxPartingsInTerms = 130;

}  // namespace

// An input whose steering variables and memory are as they were in an earlier round never leaves
// the loop. The round to compare with moves on at each power of two, which is Brent's method.
class Machine::LoopWatch {
 public:
  LoopWatch(Machine& machine, const Step& loop) : machine_(machine), loop_(loop) {}

  void begin_round(Arrival& arrival) {
    Flow& flow = machine_.flow_;
    if (++rounds_ > kWatchFrom) {
      flow.guard = arrival.inputs;
      flow.fail(repeating(arrival), MismatchKind::hang, "the loop never ends");
      arrival.inputs = flow.guard;
    }
    if (rounds_ >= kWatchFrom && std::has_single_bit(rounds_)) {
      values_ = arrival.values;
      memory_ = machine_.memory_.snapshot();
    }
    const Value& inputs = arrival.inputs;
    if (!inputs.is_constant() && !std::exchange(last_inputs_, inputs).identical(inputs)) {
      const u64 most = inputs.symbol()->is_canonical() ? kMaxPartings : kMaxPartingsInTerms;
      if (++partings_ > most) refuse(most);
    }
    if (rounds_ > kMaxRounds) refuse(kMaxRounds);
  }

 private:
  // Watching is costly, and a cycle is still there later.
  static constexpr u64 kWatchFrom = 128;

  [[nodiscard]] Value repeating(const Arrival& arrival) const {
    Value inputs = arrival.inputs;
    for (const std::size_t i : loop_.steering) {
      if (ever(inputs)) inputs = inputs & same(arrival.values[i], values_[i]);
    }
    return ever(inputs) ? machine_.memory_.unchanged_since(memory_, inputs) : inputs;
  }

  [[noreturn]] void refuse(u64 most) const {
    machine_.flow_.refuse(fmt::format("a loop of more than {} rounds", grouped(most)));
  }

  Machine& machine_;
  const Step& loop_;
  u64 rounds_ = 0;
  u64 partings_ = 0;
  Value last_inputs_ = Value::truth(true);
  std::vector<Datum> values_;
  Memory::Snapshot memory_;
};

void Machine::take_over() {
  flow_.place = [this] {
    for (const Frame& caller : frames_ | std::views::reverse) {
      // What the compiler adds has no line, and takes that of the next instruction that has one.
      for (IrValue i = caller.instruction; i != nullptr; i = LLVMGetNextInstruction(i)) {
        if (auto place = place_of(i)) return *place;
      }
    }
    return Place();
  };
}

Datum Machine::run_function(IrValue function, const std::vector<Datum>& arguments) {
  if (frames_.size() >= kMaxDepth)
    flow_.refuse(fmt::format("recursion more than {} calls deep", grouped(kMaxDepth)));
  const unsigned count = LLVMCountParams(function);
  bool matches =
      arguments.size() == count ||
      (arguments.size() > count && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) != 0);
  for (unsigned i = 0; matches && i < count; ++i)
    matches = fits(arguments[i], LLVMTypeOf(LLVMGetParam(function, i)));
  if (!matches)
    flow_.refuse(fmt::format("a call that does not fit the type of {}", readable_name(function)));
  if (!schedules_.contains(function)) schedules_.emplace(function, schedule_of(function));

  frames_.push_back(
      {.function = function, .stack_bytes = frames_.empty() ? 0 : frame().stack_bytes});
  frame().extra_arguments.assign(arguments.begin() + count, arguments.end());
  static const unsigned by_value = LLVMGetEnumAttributeKindForName("byval", 5);
  for (unsigned i = 0; i < count; ++i) {
    Datum argument = simplified(arguments[i], flow_.guard);
    if (LLVMAttributeRef copied = LLVMGetEnumAttributeAtIndex(function, i + 1, by_value)) {
      IrType type = LLVMGetTypeAttributeValue(copied);
      const Datum original = std::exchange(argument, new_variable(type, Value(64, 1)));
      memory_.copy(argument, original, Value(64, size_of(type)), false);
    }
    frame().registers[LLVMGetParam(function, i)] = std::move(argument);
  }
  frame().waiting[LLVMGetEntryBasicBlock(function)].add(flow_.guard, {});
  run_steps(schedules_.at(function));

  for (const ObjectId variable : frame().variables) memory_.discard(variable);
  Arrival returned = frame().returned.take();
  frames_.pop_back();
  flow_.guard = returned.inputs;
  return returned.values.empty() ? Datum::uninitialised(1) : std::move(returned.values.front());
}

void Machine::run_steps(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    if (step.is_loop) {
      run_loop(step);
    } else if (const auto found = frame().waiting.find(step.block);
               found != frame().waiting.end()) {
      run_block(step.block, found->second.take());
    }
  }
}

void Machine::run_loop(const Step& loop) {
  LoopWatch watch(*this, loop);
  for (Arrivals& waiting = frame().waiting[loop.block]; !waiting.empty();) {
    frame().instruction = LLVMGetFirstInstruction(loop.block);
    Arrival arrival = waiting.take();
    watch.begin_round(arrival);
    run_block(loop.block, std::move(arrival));
    run_steps(loop.body);
  }
}

void Machine::run_block(IrBlock block, Arrival arrival) {
  flow_.guard = arrival.inputs;
  IrValue instruction = LLVMGetFirstInstruction(block);
  for (Datum& value : arrival.values) {
    frame().registers[instruction] = std::move(value);
    instruction = LLVMGetNextInstruction(instruction);
  }
  for (; ever(flow_.guard); instruction = LLVMGetNextInstruction(instruction)) {
    frame().instruction = instruction;
    if (LLVMIsATerminatorInst(instruction) != nullptr) {
      leave_block(instruction);
      return;
    }
    Datum result = compute(instruction, LLVMGetInstructionOpcode(instruction));
    frame().registers[instruction] = std::move(result);
  }
}

void Machine::leave_block(IrValue terminator) {
  switch (LLVMGetInstructionOpcode(terminator)) {
    case LLVMRet: {
      if (LLVMGetEnumAttributeAtIndex(frame().function, LLVMAttributeReturnIndex,
                                      reference_attribute()) != nullptr)
        require_referent(LLVMGetOperand(terminator, 0));
      std::vector<Datum> result;
      if (LLVMGetNumOperands(terminator) > 0) result.push_back(operand(terminator, 0));
      frame().returned.add(flow_.guard, std::move(result));
      break;
    }
    case LLVMBr:
      if (LLVMIsConditional(terminator) == 0) {
        jump(LLVMGetSuccessor(terminator, 0), flow_.guard);
      } else {
        branch(terminator, integer(get(LLVMGetCondition(terminator)), flow_));
      }
      break;
    case LLVMSwitch: {
      const Value& value = integer(operand(terminator, 0), flow_);
      Value others = flow_.guard;
      for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); ++i) {
        const Value matches = equal(value, operand(terminator, 2 * i).bits);
        jump(LLVMGetSuccessor(terminator, i), others & matches);
        others = others & ~matches;
      }
      jump(LLVMGetSwitchDefaultDest(terminator), others);
      break;
    }
    case LLVMInvoke: {
      // No input takes the other way, as throwing an exception ends its run.
      Datum result = call_from(terminator);
      frame().registers[terminator] = std::move(result);
      jump(LLVMGetNormalDest(terminator), flow_.guard);
      break;
    }
    case LLVMUnreachable:
      flow_.undefined(Value::truth(true), "reaching code that is marked unreachable");
      break;
    default: flow_.refuse("a computed jump or an exception");
  }
}

void Machine::branch(IrValue terminator, const Value& condition) {
  for (const unsigned side : {1U, 0U}) {
    // Checks of one kind share their trap, so only the branch knows the line.
    if (IrValue trap = trap_in(LLVMGetSuccessor(terminator, side))) {
      flow_.undefined(side == 0 ? condition : ~condition,
                      trap_text(static_cast<u64>(operand(trap, 0).bits.number())));
      jump(LLVMGetSuccessor(terminator, 1 - side), flow_.guard);
      return;
    }
  }
  jump(LLVMGetSuccessor(terminator, 0), flow_.guard & condition);
  jump(LLVMGetSuccessor(terminator, 1), and_not(flow_.guard, condition));
}

void Machine::jump(IrBlock to, const Value& inputs) {
  if (!ever(inputs)) return;
  IrBlock from = LLVMGetInstructionParent(frame().instruction);
  std::vector<Datum> values;
  for (IrValue phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi) != nullptr;
       phi = LLVMGetNextInstruction(phi)) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from) ++i;
    values.push_back(get(LLVMGetIncomingValue(phi, i)));
  }
  frame().waiting[to].add(inputs, std::move(values));
}

}  // namespace everyn::interpreter
