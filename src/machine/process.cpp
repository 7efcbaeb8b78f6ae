#include "machine/process.hpp"

#include <fmt/format.h>

#include <ranges>

#include "machine/vex.hpp"

namespace everyn::machine {
namespace {

// Half of the usual limit. The sanitizers' frames are far larger than those that will run.
constexpr u64 kStackBytes = u64{4} << 20U;
constexpr u64 kCheckedStackBytes = u64{64} << 20U;

}  // namespace

std::string Fault::text() const {
  if (place.line > 0) return fmt::format("{} at {}:{}", what, place.file, place.line);
  return place.file.empty() ? what : fmt::format("{} at {}", what, place.file);
}

Process::Process(const code_proofs::Build& build, FreeChoice choose_freely)
    : image(build),
      layout(image, build.is_checked ? kCheckedStackBytes : kStackBytes),
      is_checked(build.is_checked),
      free_choice(std::move(choose_freely)) {}

Word Process::lies_below(const Region& a, const Region& b) {
  if (a.first > b.first) return ~lies_below(b, a);
  const auto [entry, is_new] = orders_.try_emplace({a.first, b.first});
  if (is_new) entry->second = free_choice();
  return entry->second;
}

Place Process::place(u64 origin, bool or_offset) const {
  std::optional<Place> found = origin != 0 ? image.user_line_at(origin) : std::nullopt;
  if (!found) found = image.user_line_at(at);
  for (const u64 back : returns | std::views::reverse) {
    if (!found) found = image.user_line_at(back - 1);
  }
  return found.value_or(Place{or_offset ? image.offset_text(origin != 0 ? origin : at) : ""});
}

void Process::note(State& state, const Word& when, std::optional<MismatchKind> kind,
                   const std::function<std::string()>& what, u64 origin) {
  if (when.is(0)) return;
  const Word inputs = state.guard & when;
  if (!ever(inputs)) return;
  state.guard = state.guard & ~when;
  if (is_trial) return;
  Fault fault{kind, what(), place(origin, !kind), inputs, is_checked};
  if (fault.what == kThrown) fault.calls = returns;
  const auto same = std::ranges::find_if(faults_, [&](const Fault& other) {
    return other.kind == kind && other.calls == fault.calls && other.text() == fault.text();
  });
  if (same == faults_.end()) {
    faults_.push_back(fault);
  } else {
    same->inputs = same->inputs | inputs;
  }
}

void Process::fail(State& state, const Word& when, MismatchKind kind, std::string_view what) {
  note(state, when, kind, [&] { return std::string(what); });
}

void Process::refuse(State& state, const Word& when, std::string_view what) {
  note(state, when, std::nullopt, [&] { return std::string(what); });
}

void Process::misuse(State& state, const Word& when, std::string_view what) {
  note(state, when, is_checked ? std::optional{MismatchKind::undefined} : std::nullopt,
       [&] { return std::string(what); });
}

std::string Process::doubt_text(Doubt doubt) const {
  switch (doubt.cause) {
    case Doubt::Cause::library: return "a library's use of bytes that were never written";
    case Doubt::Cause::address: return "a result that depends on an address";
    case Doubt::Cause::instruction: return instruction_text(image, doubt.at);
    case Doubt::Cause::earlier_call: return "a value that an earlier call has left";
    default:
      return is_checked ? "use of an uninitialised value"
                        : "a use of bytes that were never written";
  }
}

Word Process::defined(State& state, const Datum& datum) {
  if (datum.undefined.is(0)) return datum.value;
  const bool is_proven = is_checked && datum.doubt.cause <= Doubt::Cause::uninitialised;
  note(
      state, any(datum.undefined),
      is_proven ? std::optional{MismatchKind::undefined} : std::nullopt,
      [&] { return doubt_text(datum.doubt); }, datum.doubt.at);
  return datum.value;
}

Word Process::number(State& state, const Datum& datum) {
  return defined(state, without_drift(datum));
}

Datum Process::without_drift(const Datum& datum) const {
  if (datum.drift.is(0)) return datum;
  const Word zero = datum.drift.like(0);
  Datum fixed(datum.value, datum.undefined, zero, datum.doubt);
  if (may_see_addresses()) return fixed;
  return fixed.blurred(from_lowest_one(datum.drift), {Doubt::Cause::address, at});
}

std::vector<Case> Process::cases(State& state, const Word& word) {
  symbolic::Cases found = cases_of(word, state.guard);
  refuse(state, found.rest, "an address or a size with too many values");
  return std::move(found.known);
}

}  // namespace everyn::machine
