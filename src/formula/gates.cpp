#include "formula/gates.hpp"

#include <algorithm>
#include <array>

namespace everyn::formula {

std::size_t Gate::output_count() const {
  switch (kind) {
    case GateKind::adder: return 2;
    case GateKind::add:
    case GateKind::subtract: return inputs.size() / 2 + 1;
    case GateKind::count_ones:
    case GateKind::trailing_zeros: return kBitsOfACount;
    default: return 1;
  }
}

Wire Gates::gate(GateKind kind, std::vector<Wire> inputs) {
  if (overflowed()) return kZero;
  const auto [entry, is_new] = known_.try_emplace({kind, inputs}, static_cast<Wire>(wires_));
  const Wire output = entry->second;
  if (!is_new) return output;
  if (kind == GateKind::differ && inputs[0] == kOne) inverse_of_[output] = inputs[1];
  gates_.push_back({kind, std::move(inputs), output});
  wires_ += gates_.back().output_count();
  return output;
}

std::optional<Wire> Gates::inverted_by(Wire wire) const {
  const auto entry = inverse_of_.find(wire);
  return entry == inverse_of_.end() ? std::nullopt : std::optional(entry->second);
}

// The gates whose inputs commute take them in order, which puts a constant first.
Wire Gates::both(Wire a, Wire b) {
  if (a > b) std::swap(a, b);
  if (a == kZero || inverted_by(b) == a) return kZero;
  if (a == kOne || a == b) return b;
  if (const auto plain = inverted_by(b)) return gate(GateKind::first_only, {a, *plain});
  if (const auto plain = inverted_by(a)) return gate(GateKind::first_only, {b, *plain});
  return gate(GateKind::both, {a, b});
}

Wire Gates::either(Wire a, Wire b) {
  if (a > b) std::swap(a, b);
  if (a == kOne || inverted_by(b) == a) return kOne;
  if (a == kZero || a == b) return b;
  return gate(GateKind::either, {a, b});
}

Wire Gates::differ(Wire a, Wire b) {
  if (a > b) std::swap(a, b);
  if (a == b) return kZero;
  if (a == kZero) return b;
  if (const auto plain = inverted_by(b); plain && a == kOne) return *plain;
  return gate(GateKind::differ, {a, b});
}

Wire Gates::choice(Wire condition, Wire yes, Wire no) {
  if (condition == kOne || yes == no) return yes;
  if (condition == kZero) return no;
  if (const auto plain = inverted_by(condition)) return choice(*plain, no, yes);
  if (no == kZero) return both(condition, yes);
  if (yes == kZero) return first_only(no, condition);
  if (yes == kOne) return either(condition, no);
  return gate(GateKind::choice, {condition, yes, no});
}

Gates::Added Gates::add(Wire a, Wire b, Wire c) {
  std::array inputs{a, b, c};
  std::ranges::sort(inputs);
  const auto [low, middle, high] = inputs;
  if (low == kZero) return {differ(middle, high), both(middle, high)};
  if (low == kOne) return {inverse(differ(middle, high)), either(middle, high)};
  const Wire sum = gate(GateKind::adder, {low, middle, high});
  return {sum, static_cast<Wire>(sum + 1)};
}

}  // namespace everyn::formula
