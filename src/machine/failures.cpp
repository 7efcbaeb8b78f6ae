#include "machine/failures.hpp"

#include <fmt/format.h>

#include "machine/memory.hpp"

namespace everyn::machine {
namespace {

using Hook = Machine::Hook;

struct Failure {
  std::string_view name;
  std::string_view what;
};

constexpr auto kCrashes = std::to_array<Failure>({
    {"abort", "abort"},
    {"__assert_fail", "a failed assertion"},
    {"__stack_chk_fail", "an overrun of the stack"},
    {"__chk_fail", "an overrun of a buffer"},
    {"_Unwind_RaiseException", kThrown},
});

// By the start of what follows __ubsan_handle_.
constexpr auto kReports = std::to_array<Failure>({
    {"add_overflow", "signed overflow"},
    {"sub_overflow", "signed overflow"},
    {"mul_overflow", "signed overflow"},
    {"negate_overflow", "signed overflow"},
    {"divrem_overflow", "division by zero, or one that overflows"},
    {"shift_out_of_bounds", "shift out of range"},
    {"out_of_bounds", "index out of bounds"},
    {"invalid_builtin", "clz or ctz of 0"},
    {"load_invalid_value", "an invalid bool or enumeration"},
    {"vla_bound_not_positive", "an array whose length is not positive"},
    {"missing_return", "a missing return"},
    {"builtin_unreachable", "reaching what is marked unreachable"},
    {"nonnull_", "a null pointer where none is allowed"},
    {"alignment_assumption", "a misaligned pointer"},
});

Datum nothing() { return Datum::unknown(64); }

Hook failing(Process& process, MismatchKind kind, std::string what) {
  return [&process, kind, what = std::move(what)](State& state) {
    process.fail(state, state.guard, kind, what);
    return nothing();
  };
}

// The report's data says at offset 25 what the pointer was for. 0 and 1 are a load and a store.
Datum report_bad_pointer(Process& process, State& state) {
  const Word is_null = ~any(Machine::argument(state, 1).value);
  const Word use = load(process, state, Machine::argument(state, 0) + Datum(64, 25), 1).value;
  process.fail(state, is_null & ((use < use.like(2)) | (use == use.like(3))), MismatchKind::crash,
               "a null pointer");
  process.fail(state, is_null, MismatchKind::undefined, "a reference or `this` that is null");
  process.fail(state, state.guard, MismatchKind::undefined, "a misaligned pointer");
  return nothing();
}

// Gives the granules of some bytes a shadow. A last one that is only partly in use gets its count.
void set_shadow(Process& process, State& state, u64 first, u64 end, u64 used, u64 poison) {
  for (u64 at = first; at < end; at += 8) {
    const u64 left = at < first + used ? first + used - at : 0;
    const Datum shadow(8, left == 0 ? poison : left % 8 * (left < 8 ? 1 : 0));
    store(process, state, Datum(64, at / 8 + Layout::kShadow.first), shadow);
  }
}

u64 constant(Process& process, State& state, const Datum& datum) {
  const Word word = constant_if_fixed(datum.value, state.guard);
  if (!word.is_constant())
    process.refuse(state, state.guard, "a frame whose place depends on the input");
  return word.low_number();
}

// Each global is described by eight words: its address, its size, its size with the margin, and
// more.
Datum poison_around_globals(Process& process, State& state) {
  const u64 first = constant(process, state, Machine::argument(state, 0));
  const u64 count = constant(process, state, extract(Machine::argument(state, 1), 0, 32));
  for (u64 at = first; at < first + 64 * count; at += 64) {
    const auto word = [&](u64 i) { return state.read(at + 8 * i).value.low_number(); };
    const u64 whole = word(1) / 8 * 8;
    set_shadow(process, state, word(0) + whole, word(0) + word(2), word(1) - whole, 0xF9);
  }
  return nothing();
}

// Compilers call these where it would take too many instructions to write the shadow themselves.
Hook shadow_routine(Process& process, std::string_view name) {
  return [&process, name](State& state) {
    const u64 first = constant(process, state, Machine::argument(state, 0));
    const u64 size = constant(process, state, Machine::argument(state, 1));
    if (name.starts_with("set_shadow_")) {
      const u64 start = (first - Layout::kShadow.first) * 8;
      set_shadow(process, state, start, start + 8 * size, 0,
                 std::stoul(std::string(name.substr(11)), nullptr, 16));
    } else {
      set_shadow(process, state, first, first + size, name.starts_with("un") ? size : 0, 0xF8);
    }
    return nothing();
  };
}

// The library reads in whole vectors, so its own loads do not show that a length is too large.
void require_bytes(Process& process, State& state, const Datum& first, const Word& count) {
  State some = state;
  some.guard = state.guard & any(count);
  const Word before = some.guard;
  load(process, some, first, 1);
  load(process, some, first + Datum(count - Word(1)), 1);
  state.guard = state.guard & (some.guard | ~before);
}

// It checks the arguments, and lets the real function run.
Hook routine_on_bytes(Process& process, std::string_view name) {
  return [&process, name](State& state) -> std::optional<Datum> {
    const Datum first = Machine::argument(state, 0);
    const Datum second = Machine::argument(state, 1);
    const Word count = process.number(state, Machine::argument(state, 2));
    const bool has_source = name != "memset";
    process.misuse(state,
                   ~any(process.defined(state, first)) |
                       (has_source ? ~any(process.defined(state, second)) : Word()),
                   "a null pointer where none is allowed");
    require_bytes(process, state, first, count);
    if (has_source && name != "strncpy") require_bytes(process, state, second, count);
    // Compilers copy a structure onto itself with memcpy.
    const Word ahead = second.value - first.value;
    if (name == "memcpy" || name == "strncpy") {
      const Word behind = name == "memcpy" ? Word(0) - ahead < count : Word();
      process.misuse(state, any(ahead) & ((ahead < count) | behind),
                     fmt::format("overlapping arguments of {}", name));
    }
    return std::nullopt;
  };
}

Hook address_routine(Process& process, std::string_view name) {
  if (name == "register_globals")
    return [&](State& state) { return poison_around_globals(process, state); };
  if (name.starts_with("set_shadow_") || name.ends_with("poison_stack_memory"))
    return shadow_routine(process, name);
  if (name.starts_with("mem") || name == "strncpy") return routine_on_bytes(process, name);
  if (name.starts_with("report_"))
    return failing(process, MismatchKind::undefined, "an access out of bounds");
  return nullptr;
}

Hook report(Process& process, std::string_view name) {
  if (name.starts_with("type_mismatch"))
    return [&](State& state) { return report_bad_pointer(process, state); };
  const auto* const known =
      std::ranges::find_if(kReports, [&](const Failure& f) { return name.starts_with(f.name); });
  if (known != kReports.end())
    return failing(process, MismatchKind::undefined, std::string(known->what));
  // A user's own flags may add checks whose handlers can find that all is well.
  return process.is_checked ? failing(process, MismatchKind::undefined, std::string(name))
                            : nullptr;
}

}  // namespace

void hook_failures(Machine& machine) {
  Process& process = machine.process;
  constexpr std::string_view kReport = "__ubsan_handle_";
  constexpr std::string_view kAddress = "__asan_";
  machine.hook([&](std::string_view name) -> Hook {
    if (name.starts_with(kReport)) return report(process, name.substr(kReport.size()));
    if (name.starts_with(kAddress) && process.is_checked)
      return address_routine(process, name.substr(kAddress.size()));
    if (name.starts_with("_ZSt21__glibcxx_assert_fail"))
      return failing(process, MismatchKind::undefined, "a broken precondition of the C++ library");
    return nullptr;
  });
  machine.hook(
      [&](std::string_view name) -> Hook {
        const auto* const crash = std::ranges::find(kCrashes, name, &Failure::name);
        return crash == kCrashes.end()
                   ? nullptr
                   : failing(process, MismatchKind::crash, std::string(crash->what));
      },
      true);
  for (const auto& [name, address] : process.image.symbols()) {
    if (name.starts_with(kReport)) machine.reports.insert(address);
  }
}

}  // namespace everyn::machine
