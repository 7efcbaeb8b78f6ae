// Runs one block. frame.cpp decides which is next.
#include "machine/machine.hpp"

#include "machine/flags.hpp"
#include "machine/memory.hpp"
#include "machine/registers.hpp"
#include "machine/vex.hpp"

namespace everyn::machine {
namespace {

// No code lies there, so only the function that was called can return to it.
constexpr u64 kOwnReturn = 1;

constexpr u64 kLongestScope = 1U << 16U;

// Nothing below the stack pointer outlasts a call or a return, and so it need never be merged.
void forget_dead_stack(State& state) {
  const Word pointer = state.read(kRsp).value;
  if (pointer.is_constant()) state.forget_stack_below(pointer.low_number());
}

// Paths that have merged leave shadows that depend on the input, though often not for the inputs
// that go on to use the value.
void settle(Datum& datum, const Word& guard) {
  if (datum.value.is_term()) datum.value = narrowed(datum.value, guard);
  if (datum.undefined.is_constant() && datum.drift.is_constant()) return;
  datum = {datum.value, constant_if_fixed(datum.undefined, guard),
           constant_if_fixed(datum.drift, guard), datum.doubt};
}

// A term cannot tell which paths are impossible. A routine on strings would take them all if its
// argument were either of two, so it is run for each alone.
std::vector<Edge> by_arguments(Process& process, std::vector<Edge> calls) {
  for (const u64 place : {kRdi, kRsi}) {
    std::vector<Edge> parted;
    for (Edge& call : calls) {
      const Datum given = call.state.read(place);
      if (!given.value.is_term() || !is_pick(given.value) || given.drift.is(0)) {
        parted.push_back(std::move(call));
        continue;
      }
      for (const auto& [value, inputs] : process.cases(call.state, given.value)) {
        State& own = parted.emplace_back(call).state;
        own.guard = inputs;
        own.write(place, {Word(value), given.undefined, given.drift, given.doubt});
      }
    }
    calls = std::move(parted);
  }
  return calls;
}

}  // namespace

Machine::Machine(const code_proofs::Build& build, FreeChoice free_choice)
    : process(build, std::move(free_choice)) {
  if (!process.is_checked) return;
  for (Scope& scope : process.image.scopes()) scopes_.emplace(scope.code.last, std::move(scope));
}

void Machine::hook(const std::function<Hook(std::string_view)>& hook_for, bool only_in_library) {
  for (const auto& [name, address] : process.image.symbols()) {
    Hook own = hook_for(name);
    if (own && (!only_in_library || process.image.mapping_at(address)->is_library))
      hooks[address] = std::move(own);
  }
}

void Machine::run(State state) {
  const user_regs_struct& real = process.image.registers();
  for (const auto& [offset, value] : std::map<u64, u64>{{kRsp, real.rsp},
                                                        {kRdx, real.rdx},
                                                        {kThreadPointer, real.fs_base},
                                                        {kDirection, 1},
                                                        {kFlagRecord, 0}})
    state.write(offset, process.layout.pointer(value));
  state = run_function(real.rip, std::move(state), kOwnReturn);
  process.refuse(state, Word::truth(true), "a return from the start-up code");
}

Datum Machine::call(State& state, u64 function, std::initializer_list<Datum> arguments) {
  if (!ever(state.guard)) return Datum::unknown(64);
  const Datum pointer = state.read(kRsp);
  const u64 at = process.at;
  const bool in_library = process.in_library;
  // As at a function's start, and clear of the red zone.
  const Datum lower = pointer - Datum(64, 256);
  state.write(kRsp, lower);
  store(process, state, lower, Datum(64, kOwnReturn));
  for (std::size_t i = 0; const Datum& given : arguments)
    state.write(kArgumentRegisters.at(i++), given);
  state = run_function(function, std::move(state), kOwnReturn);
  state.write(kRsp, pointer);
  process.at = at;
  process.in_library = in_library;
  return state.read(kRax);
}

Datum Machine::argument(const State& state, std::size_t place) {
  Datum datum = state.read(kArgumentRegisters.at(place));
  settle(datum, state.guard);
  return datum;
}

Block& Machine::block_at(u64 address) {
  const auto [entry, is_new] = blocks_.try_emplace(address);
  if (is_new) entry->second = lift(process, address);
  return entry->second;
}

bool Machine::run_hook(u64 address, State& state, Exits& exits) {
  const auto hook = hooks.find(address);
  const auto result = hook == hooks.end() ? std::nullopt : hook->second(state);
  if (!result) return false;
  const Datum pointer = state.read(kRsp);
  const Datum target = load(process, state, pointer, 8);
  // The real function may leave anything in the registers that it need not save.
  for (const u64 offset : {kRdi, kRsi, kRcx, kR8, kR9}) state.forget(offset, offset + 8);
  state.write(kRax, *result);
  state.write(kRsp, pointer + Datum(64, 8));
  go_back(std::move(state), target, exits);
  return true;
}

void Machine::run_block(u64 address, u64 stop, State state, BlockOrder& order, Exits& exits) {
  const Mapping* const mapping = process.image.mapping_at(address);
  process.at = address;
  process.in_library = mapping != nullptr && mapping->is_library;
  if (mapping != nullptr && mapping->file == "[vdso]")
    process.refuse(state, state.guard, "the kernel's clock");
  if (run_hook(address, state, exits)) return;
  Block& block = block_at(address);
  for (const Step& step : block.steps) {
    if (step.kind == Step::Kind::instruction) {
      if (!ever(state.guard)) return;
      if (step.number == stop) {
        go(stop, std::move(state), exits);
        return;
      }
      leave_scopes(step.number, state);
      process.at = step.number;
    } else if (step.kind == Step::Kind::branch) {
      branch(step, block, state, exits);
    } else {
      run_step(step, block, state);
    }
  }
  if (ever(state.guard)) end_block(block, std::move(state), order, exits);
}

void Machine::run_step(const Step& step, Block& block, State& state) {
  std::array<const Datum*, 5> inputs{};
  for (std::size_t i = 0; const Temporary place : step.inputs) {
    if (step.kind == Step::Kind::compute || step.kind == Step::Kind::decide)
      settle(block.values[place], state.guard);
    inputs.at(i++) = &block.values[place];
  }
  const Addresses addresses(process, state);
  const auto if_input = [&] {
    return inputs[0] == nullptr ? Word::truth(true) : process.defined(state, *inputs[0]);
  };
  switch (step.kind) {
    case Step::Kind::get:
      block.values[step.output] = state.read(step.number, step.width / 8);
      break;
    case Step::Kind::put: state.write(step.number, *inputs[0]); break;
    case Step::Kind::load:
    case Step::Kind::store: access(step, block, state); break;
    case Step::Kind::move:
    case Step::Kind::compute:
    case Step::Kind::decide: {
      Datum& result = block.values[step.output];
      result = (*step.operation)(addresses, std::span(inputs).first(step.inputs.size()));
      if (step.kind == Step::Kind::decide) note_outcome(state, extract(result.value, 0, 1));
      // The library's tricks with bytes that it then ignores can be too subtle for the shadow.
      if (process.in_library && step.kind != Step::Kind::move && !result.undefined.is(0))
        result.doubt = result.doubt | Doubt{Doubt::Cause::library, process.at};
      break;
    }
    case Step::Kind::unknown:
      block.values[step.output] =
          Datum::unknown(step.width, {Doubt::Cause::instruction, process.at});
      break;
    case Step::Kind::forget_flags: {
      std::array<Datum, 4> record;
      for (std::size_t i = 0; i < record.size(); ++i)
        inputs.at(i) = &(record.at(i) = state.read(kFlagRecord + 8 * i));
      state.write(kFlagRecord + 8,
                  all_flags(addresses, inputs)
                      .blurred(Word(step.number), {Doubt::Cause::instruction, process.at}));
      state.write(kFlagRecord, Datum(64, 0));
      break;
    }
    case Step::Kind::crash:
      process.fail(state, if_input(), MismatchKind::crash, "a misaligned vector");
      break;
    default:
      if (step.width != 0) block.values[step.output] = Datum::unknown(step.width);
      if (const Word when = step.width == 0 ? if_input() : Word::truth(true);
          ever(when & state.guard))
        process.refuse(state, when, instruction_text(process.image, process.at));
  }
}

void Machine::access(const Step& step, Block& block, State& state) {
  Datum& address = block.values[step.inputs[0]];
  settle(address, state.guard);
  if (step.number > 1) {
    process.fail(state, any(process.number(state, extract(address, 0, 4))), MismatchKind::crash,
                 "a misaligned vector");
  }
  const bool is_load = step.kind == Step::Kind::load;
  if (step.inputs.size() < 3) {
    if (is_load) block.values[step.output] = load(process, state, address, step.width / 8);
    if (!is_load) store(process, state, address, block.values[step.inputs[1]]);
    return;
  }
  const Word happens = process.defined(state, block.values[step.inputs[2]]);
  const Datum& other = block.values[step.inputs[1]];
  State acting = state;
  acting.guard = state.guard & happens;
  state.guard = state.guard & ~happens;
  if (is_load)
    block.values[step.output] =
        choose(happens, load(process, acting, address, step.width / 8), other);
  if (!is_load) store(process, acting, address, other);
  if (ever(acting.guard)) state = ever(state.guard) ? merged({state, acting}) : acting;
}

void Machine::note_outcome(const State& state, const Word& condition) {
  if (process.is_checked || process.is_trial ||
      (state.guard.is_constant() && condition.is_constant()))
    return;
  for (const bool outcome : {false, true}) {
    if (outcomes_.contains({process.at, outcome})) continue;
    const Word inputs = state.guard & (outcome ? condition : ~condition);
    if (ever(inputs)) outcomes_[{process.at, outcome}] = inputs;
  }
}

bool Machine::leads_to_report(u64 address) {
  const Block& block = block_at(address);
  return block.how == Block::End::call && block.values[block.target].value.is_constant() &&
         reports.contains(block.values[block.target].value.low_number());
}

void Machine::branch(const Step& step, const Block& block, State& state, Exits& exits) {
  Datum given = block.values[step.inputs[0]];
  // A loop that only counts is endless, though a sanitizer would stop it when the count overflows.
  if (const auto next = process.is_trial && !given.undefined.is(0) ? block.next() : std::nullopt) {
    const bool is_taken = leads_to_report(*next);
    if (is_taken || leads_to_report(step.number))
      given = Datum(choose(given.undefined, Word::truth(is_taken), given.value));
  }
  const Word condition = process.defined(state, given);
  const Word taken = state.guard & condition;
  if (!ever(taken)) return;
  const Word left = state.guard & ~condition;
  State other = state;
  if (ever(left)) other.guard = taken;
  state.guard = left;
  go(step.number, std::move(other), exits);
}

// A variable has no value when its block is next entered.
void Machine::leave_scopes(u64 to, State& state) {
  if (scopes_.empty() || process.in_library) return;
  const u64 furthest = to > process.at ? to : process.at + kLongestScope;
  for (auto i = scopes_.lower_bound(process.at); i != scopes_.end() && i->first < furthest; ++i) {
    const auto& [code, variables] = i->second;
    if (!code.contains(process.at) || code.contains(to)) continue;
    for (const auto& [is_from_rbx, offset, size] : variables) {
      const u64 address =
          state.read(is_from_rbx ? kRbx : kRbp).value.low_number() + static_cast<u64>(offset);
      if (process.layout.region_at(address) == &process.layout.stack())
        state.forget(address, address + size);
    }
  }
}

void Machine::go(u64 to, State state, Exits& exits) {
  if (!ever(state.guard)) return;
  leave_scopes(to, state);
  exits.edges.push_back({to, std::move(state)});
}

std::vector<Edge> Machine::targets(State state, const Datum& target) {
  std::vector<Edge> edges;
  for (const auto& [address, inputs] : process.cases(state, process.defined(state, target))) {
    State own = state;
    own.guard = inputs;
    const Mapping* const mapping = process.image.mapping_at(address);
    if (address == kOwnReturn || (mapping != nullptr && mapping->executable)) {
      if (!process.may_see_addresses())
        process.refuse(own, target.drift != process.layout.pointer(address).drift,
                       "a jump that is made from a number");
      if (!target.value.is_constant()) outcomes_.try_emplace({address, true}, inputs);
      edges.push_back({address, std::move(own)});
    } else {
      process.fail(own, inputs, MismatchKind::crash, "a jump to a wild address");
    }
  }
  return edges;
}

void Machine::go_back(State state, const Datum& target, Exits& exits) {
  for (auto& [address, own] : targets(std::move(state), target)) {
    if (address != process.returns.back())
      process.refuse(own, own.guard, "a return to another place than the call's");
    if (!ever(own.guard)) continue;
    forget_dead_stack(own);
    exits.returned.push_back(std::move(own));
  }
}

void Machine::end_block(const Block& block, State state, BlockOrder& order, Exits& exits) {
  const u64 at = process.at;
  const bool in_library = process.in_library;
  switch (block.how) {
    case Block::End::jump:
      if (const auto next = block.next()) {
        go(*next, std::move(state), exits);
        break;
      }
      for (auto& [address, own] : targets(std::move(state), block.values[block.target])) {
        order.add_jump(block, address);
        go(address, std::move(own), exits);
      }
      break;
    case Block::End::call:
      for (auto& [address, own] :
           by_arguments(process, targets(std::move(state), block.values[block.target]))) {
        forget_dead_stack(own);
        State after = run_function(address, std::move(own), block.end);
        process.at = at;
        process.in_library = in_library;
        go(block.end, std::move(after), exits);
      }
      break;
    case Block::End::back: go_back(std::move(state), block.values[block.target], exits); break;
    case Block::End::system_call: {
      const Datum result = system_call(state);
      state.write(kRax, result);
      for (const u64 offset : {kRcx, kR11}) state.forget(offset, offset + 8);
      go(block.end, std::move(state), exits);
      break;
    }
    case Block::End::trap: process.fail(state, state.guard, MismatchKind::crash, "a trap"); break;
    case Block::End::unknown:
      process.refuse(state, state.guard, instruction_text(process.image, at));
  }
}

}  // namespace everyn::machine
