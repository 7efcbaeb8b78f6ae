#include "machine/system.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include "machine/memory.hpp"
#include "machine/registers.hpp"

namespace everyn::machine {
namespace {

constexpr u64 kAnswerFile = 3;
constexpr u64 kLongestWrite = 1U << 16U;

// What the system remembers is part of a state, so that it parts and merges with the inputs.
constexpr u64 kLinesRead = kSystemRegisters;
constexpr u64 kInputBuffer = kSystemRegisters + 8;
constexpr u64 kFileState = kSystemRegisters + 16;  // 0 before it is opened, 1, and 2 when closed
constexpr u64 kFileIsUsed = kSystemRegisters + 24;
constexpr u64 kStandardOutput = kSystemRegisters + 32;
constexpr u64 kFileOutput = kStandardOutput + 40;
constexpr u64 kEnd = kFileOutput + 40;

Datum error(int number) { return Datum(64, 0) - Datum(64, static_cast<unsigned>(number)); }

Word letters(std::string_view name) {
  u64 packed = 0;
  for (const char letter : name) packed = packed << 8U | static_cast<unsigned char>(letter);
  return Word(packed);
}

// Reads output as `check` does: a name on each line, with any blank lines and spaces around them.
struct Answers {
  Answers(const State& state, u64 first)
      : line(state.read(first).value),
        has_ended(extract(state.read(first + 8).value, 0, 1)),
        is_bad(extract(state.read(first + 16).value, 0, 1)),
        next(state.read(first + 24).value),
        winners(state.read(first + 32).value) {}

  void save(State& state, u64 first) const {
    for (const Word* word : {&line, &has_ended, &is_bad, &next, &winners})
      state.write(std::exchange(first, first + 8), Datum(resized(*word, 64)));
  }

  void take(const Word& byte, const Word& when) {
    const auto is = [&](char c) { return byte == byte.like(static_cast<unsigned char>(c)); };
    const Word closes = when & is('\n') & any(line);
    const Word is_space = when & (is(' ') | is('\t') | is('\r'));
    const Word is_letter = when & ~is('\n') & ~is_space;
    const Word louise = line == letters("Louise");
    is_bad = is_bad | (closes & ~louise & (line != letters("Richard"))) |
             (is_letter & (has_ended | ~any(byte) | any(extract(line, 48, 16))));
    winners = choose(closes & louise, winners | next, winners);
    next = choose(closes, shift_left(next, Word(1)), next);
    has_ended = ~closes & (has_ended | (is_space & any(line)));
    line = choose(closes, Word(0), choose(is_letter, concat(extract(line, 0, 56), byte), line));
  }

  Word line;       // its letters so far
  Word has_ended;  // a space has followed them
  Word is_bad;
  Word next;  // the bit of the game whose line this is
  Word winners;
};

}  // namespace

System::System(Machine& machine, const Games* games)
    : machine_(machine), process_(machine.process), games_(games) {
  if (games != nullptr) input_.emplace(machine, *games);
  machine.system_call = [this](State& state) { return call(state); };
}

void System::run(const Word& inputs) {
  State state(process_.layout, inputs);
  for (u64 at = kSystemRegisters; at < kEnd; at += 8)
    state.write(at, Datum(64, at == kStandardOutput + 24 || at == kFileOutput + 24 ? 1 : 0));
  machine_.run(std::move(state));
}

Datum System::refuse(State& state, std::string_view what) {
  process_.refuse(state, state.guard, what);
  return {64, 0};
}

bool System::is_called_by_library() const {
  const Mapping* const caller = process_.image.mapping_at(process_.returns.back());
  return process_.in_library && caller != nullptr && caller->is_library;
}

bool System::is_within(std::string_view function) const {
  return std::ranges::any_of(
      process_.returns, [&](u64 back) { return process_.image.function_at(back - 1) == function; });
}

Datum System::call(State& state) {
  const Word number = constant_if_fixed(process_.number(state, state.read(kRax)), state.guard);
  const auto argument = [&](std::size_t i) { return Machine::argument(state, i); };
  if (!number.is_constant()) return refuse(state, "a system call that depends on the input");
  switch (number.low_number()) {
    case SYS_read: return read(state);
    case SYS_write: return write(state, argument(1), process_.number(state, argument(2)));
    case SYS_writev: return write_pieces(state);
    case SYS_openat: return open(state);
    case SYS_exit_group: exit(state); return {64, 0};
    case SYS_close:
      if (!extract(argument(0).value, 0, 32).is(kAnswerFile)) break;
      process_.refuse(state, state.read(kFileState).value != Word(1),
                      "closing a file that is not open");
      state.write(kFileState, Datum(64, 2));
      return {64, 0};
    case SYS_futex:
      if (!extract(argument(1).value, 0, 7).is(FUTEX_WAKE)) break;
      return {64, 0};
    // A stream then takes the usual size of buffer, and does not try to give back what it has read.
    case SYS_fstat:
    case SYS_newfstatat:
      if (is_within("_IO_file_doallocate")) return error(ENOSYS);
      break;
    case SYS_lseek:
      if (is_within("exit") && is_called_by_library()) return error(ESPIPE);
      break;
    default: break;
  }
  return refuse(state, fmt::format("the system call {}", number.number()));
}

// A line at a time, as from a pipe, so that each game's text lies at the start of the buffer.
Datum System::read(State& state) {
  const Datum buffer = Machine::argument(state, 1);
  if (!input_ || !extract(Machine::argument(state, 0).value, 0, 32).is(0))
    return refuse(state, "reading anything but the games");
  if (!is_called_by_library()) return refuse(state, "reading without a stream");
  const Word earlier = state.read(kInputBuffer).value;
  process_.refuse(state, any(earlier) & (earlier != buffer.value),
                  "reading through more than one buffer");
  process_.refuse(
      state, process_.number(state, Machine::argument(state, 2)) < Word(GamesInput::kLeastBuffer),
      "reading without a buffer");
  const Word line = state.read(kLinesRead).value;
  state.write(kInputBuffer, Datum(buffer.value));
  state.write(kLinesRead, Datum(line + Word(1)));
  return Datum(input_->read_line(state, line, buffer));
}

Datum System::write(State& state, const Datum& bytes, const Word& count) {
  const Word file =
      constant_if_fixed(extract(Machine::argument(state, 0).value, 0, 32), state.guard);
  if (file.is(kAnswerFile)) {
    process_.refuse(state, state.read(kFileState).value != Word(1),
                    "writing to a file that is not open");
    state.write(kFileIsUsed, Datum(state.read(kFileIsUsed).value | resized(any(count), 64)));
  } else if (!file.is(1) && !file.is(2)) {
    return refuse(state, "writing to another file");
  }
  process_.refuse(state, Word(kLongestWrite) < count, "so much output");
  if (games_ == nullptr || file.is(2)) return Datum(count);
  if (count.is_term()) throw NotModelled("the output of a program is not modelled");
  const u64 place = file.is(1) ? kStandardOutput : kFileOutput;
  Answers answers(state, place);
  State writing = state;
  for (u64 i = 0; ever(writing.guard = writing.guard & (Word(i) < count)); ++i) {
    const Word before = writing.guard;
    const Word byte = process_.number(writing, load(process_, writing, bytes + Datum(64, i), 1));
    state.guard = state.guard & (writing.guard | ~before);
    answers.take(byte, Word(i) < count);
  }
  answers.save(state, place);
  return Datum(count);
}

Datum System::write_pieces(State& state) {
  const Datum list = Machine::argument(state, 1);
  const Word count = extract(Machine::argument(state, 2).value, 0, 32);
  if (!count.is_constant() || count.number() > 16) return refuse(state, "writing so many pieces");
  Datum total(64, 0);
  for (u64 i = 0; i < count.number(); ++i) {
    const Word size =
        process_.number(state, load(process_, state, list + Datum(Word(16 * i + 8)), 8));
    total = total + write(state, load(process_, state, list + Datum(Word(16 * i)), 8), size);
  }
  return total;
}

Datum System::open(State& state) {
  const Word flags = extract(Machine::argument(state, 2).value, 0, 32);
  bool is_ours =
      games_ != nullptr && flags.is_constant() &&
      (flags.low_number() & ~u64{O_CLOEXEC | O_TRUNC | O_APPEND}) == (O_WRONLY | O_CREAT);
  for (std::size_t i = 0; is_ours && i <= kOutputPath.size(); ++i) {
    const Datum letter = load(process_, state, Machine::argument(state, 1) + Datum(64, i), 1);
    is_ours =
        letter.is_plain() &&
        letter.value.is(i < kOutputPath.size() ? static_cast<unsigned char>(kOutputPath[i]) : 0);
  }
  if (!is_ours) return refuse(state, "opening a file, other than $OUTPUT_PATH for writing,");
  process_.refuse(state, any(state.read(kFileState).value), "opening $OUTPUT_PATH twice");
  state.write(kFileState, Datum(64, 1));
  return {64, kAnswerFile};
}

void System::exit(State& state) {
  const Word status = process_.number(state, extract(Machine::argument(state, 0), 0, 8));
  process_.fail(state, any(status), MismatchKind::crash, "an exit status other than 0");
  if (games_ == nullptr)
    process_.fail(state, state.guard, MismatchKind::output, "it ended the process with no answer");
  if (!ever(state.guard)) return;
  // A program that writes to $OUTPUT_PATH is free to print what it likes.
  std::array both{Answers(state, kFileOutput), Answers(state, kStandardOutput)};
  for (Answers& answers : both) answers.take(Word(8, '\n'), Word::truth(true));
  const auto chosen = [&](Word Answers::* part) {
    return choose(any(state.read(kFileIsUsed).value), both[0].*part, both[1].*part);
  };
  const Word next = chosen(&Answers::next);
  const Word wanted = shift_left(Word(1), games_->count);
  process_.fail(state, chosen(&Answers::is_bad), MismatchKind::output,
                "a line that is neither Louise nor Richard");
  process_.fail(state, (wanted < next) | ~any(next), MismatchKind::output, "a surplus line");
  process_.fail(state, next < wanted, MismatchKind::output, "it ended with an answer missing");
  if (!process_.is_trial) {
    winners_ = choose(state.guard, chosen(&Answers::winners), winners_);
    answered_ = answered_ | state.guard;
  }
  state.guard = Word();
}

}  // namespace everyn::machine
