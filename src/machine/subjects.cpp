#include "machine/subjects.hpp"

#include "machine/failures.hpp"
#include "machine/heap.hpp"
#include "machine/registers.hpp"

namespace everyn::machine {
namespace {

using code_proofs::Subject;

constexpr unsigned kResultBits = 65;
constexpr int kMostLaterCalls = 10;
constexpr Doubt kStale{Doubt::Cause::earlier_call};

code_proofs::Build with_output_path(code_proofs::Build build, bool is_program) {
  if (is_program) build.environment["OUTPUT_PATH"] = kOutputPath;
  return build;
}

// Whole bytes, wherever `bits` may have a 1.
Word bytes_with(const Word& bits, const Word& inputs) {
  u64 mask = 0;
  for (unsigned low = 0; low < 64; low += 8)
    mask |= ever(inputs & any(extract(bits, low, 8))) ? u64{0xFF} << low : 0;
  return Word(mask);
}

// What is the same for all inputs stays, and the rest could be anything.
Datum lasting_part(const Datum& datum, const Word& inputs) {
  Datum kept;
  for (unsigned low = 0; low < 64; low += 8) {
    const auto fixed = [&](const Word& word) {
      return constant_if_fixed(extract(word, low, 8), inputs);
    };
    Datum byte(fixed(datum.value), fixed(datum.undefined), fixed(datum.drift), datum.doubt);
    if (!byte.value.is_constant() || !byte.undefined.is_constant() || !byte.drift.is_constant())
      byte = Datum::unknown(8, kStale);
    kept = low == 0 ? byte : concat(byte, kept);
  }
  return kept;
}

// The state for the next call, or nothing if `before` already covers what a call has left behind.
// After the first call it is that call's state, so a table that was filled then keeps its values.
std::optional<State> next_state(const Layout& layout, const State& before, const State& after,
                                u64 heap_before, bool is_first) {
  bool has_changed = false;
  State next =
      State::combined(std::array{&before, &after}, [&](u64 address, std::span<const Datum> data) {
        if (address < kRegisterBytes) return data[0];
        if (address >= heap_before && address < layout.heap_end()) {
          const Region* const block = layout.region_at(address + Layout::kSlotBytes);
          const bool is_unsure =
              block != nullptr && address == block->life() && !block->size.is_constant();
          return is_unsure ? Datum::unknown(64, kStale) : lasting_part(data[1], after.guard);
        }
        const Word changed =
            bytes_with(difference(data[0], data[1]) & ~data[0].undefined, after.guard);
        if (changed.is(0)) return data[0];
        has_changed = true;
        return is_first ? lasting_part(data[1], after.guard) : data[0].blurred(changed, kStale);
      });
  next.guard = after.guard;
  return has_changed ? std::optional{next} : std::nullopt;
}

}  // namespace

Word is_within(const Word& key, const Axis& axis) {
  const bool has_top = axis.keys.last < low_mask(axis.bits);
  return ~(key < key.like(axis.keys.first)) & ~(has_top ? key.like(axis.keys.last) < key : Word());
}

Word bits_at(const Word& key, const Axis& axis) {
  if (axis.format == ValueFormat::number) return key;
  const Word flipped = key ^ key.like(axis.top_bit());
  return is_float(axis.format) ? choose(sign_of(key), flipped, ~key) : flipped;
}

Word winner_of(const Word& n) { return extract(popcount(n - Word(1)), 0, 1); }

Run::Session::Session(const code_proofs::Build& own, const Givens& givens, bool is_program)
    : build(own),
      machine(with_output_path(own, is_program), givens.free_choice),
      system(machine, is_program ? &givens.games : nullptr) {
  hook_heap(machine);
  hook_failures(machine);
}

Run::Run(const code_proofs::Question& question, const Givens& givens)
    : givens_(givens), is_program_(question.subject == Subject::program) {
  std::vector<Word> results;
  for (const code_proofs::Build& build : question.builds) {
    Session& session = sessions_.emplace_back(build, givens, is_program_);
    try {
      run(session);
      take_faults(session);
    } catch (const symbolic::TooHard& error) {
      is_too_large_ = true;
      faults_.push_back({{},
                         error.what(),
                         session.machine.process.place(0, true),
                         std::exchange(answered_, Word())});
    }
    if (build.is_condition && !build.is_checked && ever(answered_)) {
      excluded_ = answered_ & ~any(session.result);
      answered_ = answered_ & ~excluded_;
    }
    if (!ever(answered_)) return;
    if (!build.is_checked && !build.is_condition) results.push_back(session.result);
  }
  if (question.subject == Subject::pair) comparisons_ = {{results.at(0), results.at(1)}};
  if (question.subject == Subject::solution)
    comparisons_ = {{resized(winner_of(givens.arguments.at(0)), kResultBits), results.at(0)}};
  for (unsigned i = 0; const GameText& game : givens.games.texts) {
    comparisons_.push_back(
        {winner_of(game.n) & (Word(i) < givens.games.count), extract(results.at(0), i, 1)});
    ++i;
  }
}

// A function's process runs its constructors and then waits in host.c's main().
void Run::run(Session& session) {
  Machine& machine = session.machine;
  if (!is_program_) {
    machine.hooks[machine.process.image.address_of("__wrap_main")] = [&session](State& state) {
      session.before = session.before ? merged({*session.before, state}) : state;
      state.guard = Word();
      return Datum(64, 0);
    };
  }
  session.system.run(answered_);
  session.result = session.system.winners();
  if (!session.before) return;
  // The buffer of standard output must not be made at an address that depends on the input.
  machine.call(*session.before, machine.process.image.address_of("putchar"), {Datum(64, '\n')});
  machine.call(*session.before, machine.process.image.address_of("fflush"), {Datum(64, 0)});
  session.heap_before = machine.process.layout.heap_end();
  session.after = session.before;
  session.result = call(session, *session.after);
}

Word Run::call(Session& session, State& state) const {
  Process& process = session.machine.process;
  const toolchain::Mailbox& mailbox = session.build.mailbox;
  const Region& box = process.layout.allocate(Region::Kind::from_malloc, Word(mailbox.bytes),
                                              mailbox.bytes, 256, true);
  state.write(box.life(), Datum(64, 1));
  for (const auto& [offset, value] : mailbox.settings)
    state.write(box.first + offset, Datum(64, value));
  for (std::size_t i = 0; i < givens_.arguments.size(); ++i)
    state.write(box.first + mailbox.arguments.at(i), Datum(resized(givens_.arguments[i], 64)));
  // In a real run, other code has used the registers since.
  State cleared = state;
  cleared.forget(0, kSystemRegisters);
  for (const u64 kept : {kRsp, kThreadPointer, kDirection}) cleared.write(kept, state.read(kept));
  state = std::move(cleared);
  session.machine.call(state, process.image.address_of("everyn_serve"),
                       {process.layout.pointer(box.first)});
  // What it prints would otherwise pile up in a buffer, and so differ from call to call.
  session.machine.call(state, process.image.address_of("fflush"), {Datum(64, 0)});
  if (!ever(state.guard)) return {kResultBits, 0};
  process.refuse(state, state.read(kDirection).value != Word(1),
                 "a return with the direction flag set");
  process.fail(state, process.number(state, state.read(box.first + mailbox.answered)) != Word(1),
               MismatchKind::output, "an answer that is neither Louise nor Richard");
  const Datum result = extract(state.read(box.first + mailbox.result), 0, mailbox.result_bits);
  return resized(process.number(state, result), kResultBits, mailbox.is_signed);
}

// What a checked build does on purpose, such as abort, is left for the real build to show. It keeps
// its line though, since an optimiser joins such calls.
void Run::take_faults(const Session& session) {
  Word ended = is_program_ ? session.system.answered() : Word();
  if (session.after) ended = session.after->guard;
  std::vector<Fault> foreseen;
  for (Fault fault : session.machine.process.faults()) {
    const bool is_deliberate =
        fault.kind == MismatchKind::output ||
        (fault.kind == MismatchKind::crash && !fault.what.ends_with(" pointer"));
    if (session.build.is_checked && is_deliberate) {
      ended = ended | fault.inputs;
      foreseen.push_back(std::move(fault));
      continue;
    }
    const std::string title =
        fault.kind && !session.build.title.empty() ? " in " + session.build.title : "";
    for (const Fault& earlier : foreseen_) {
      if (earlier.kind != fault.kind || earlier.what != fault.what) continue;
      faults_.push_back(
          {fault.kind, fault.what + title, earlier.place, fault.inputs & earlier.inputs});
      fault.inputs = fault.inputs & ~earlier.inputs;
    }
    fault.what += title;
    faults_.push_back(std::move(fault));
  }
  foreseen_ = std::move(foreseen);
  answered_ = ended;
}

std::vector<Word> Run::paths() const {
  std::vector<Word> all;
  // A condition may be true so rarely that no other replay meets it.
  if (ever(excluded_)) all.push_back(answered_);
  for (const Session& session : sessions_) {
    for (const auto& [outcome, inputs] : session.machine.outcomes()) all.push_back(inputs);
  }
  return all;
}

// By induction. All that a call may leave behind is made undefined. If a call on such a memory
// gives the same result, and leaves all else as it was, then so does every call.
void Run::require_later_calls_alike() {
  for (Session& session : sessions_) {
    if (!session.before || !session.after) continue;
    Process& process = session.machine.process;
    const std::size_t earlier_faults = process.faults().size();
    const Word all = session.after->guard;
    State before = *session.before;
    State after = *session.after;
    u64 heap_before = session.heap_before;
    for (int calls = 0; ever(after.guard); ++calls) {
      const auto next = next_state(process.layout, before, after, heap_before, calls == 0);
      if (!next) break;
      before = after = *next;
      heap_before = process.layout.heap_end();
      const Word differs =
          calls == kMostLaterCalls ? after.guard : call(session, after) != session.result;
      process.refuse(after, differs, "");
    }
    const Word unsure = all & ~after.guard;
    const bool has_place = process.faults().size() > earlier_faults;
    faults_.push_back({{},
                       "a value that an earlier call has left",
                       has_place ? process.faults()[earlier_faults].place : Place(),
                       unsure});
    answered_ = answered_ & ~unsure;
    excluded_ = excluded_ & ~unsure;
  }
}

}  // namespace everyn::machine
