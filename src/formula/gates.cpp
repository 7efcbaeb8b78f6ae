#include "formula/gates.hpp"

#include <algorithm>

namespace everyn::formula {

Wire Gates::intern(GateKind kind, Wire a, Wire b, Wire c) {
  if (overflowed()) return kZero;
  const u64 key = static_cast<u64>(kind) << 48U | u64{a} << 32U | u64{b} << 16U | c;
  const auto [entry, is_new] = known_.try_emplace(key, static_cast<Wire>(gates_.size()));
  if (is_new) gates_.push_back({kind, {a, b, c}});
  return entry->second;
}

std::optional<Wire> Gates::inverted_by(Wire wire) const {
  const Gate& gate = gates_[wire];
  if (gate.kind != GateKind::differ || gate.inputs[0] != kOne) return std::nullopt;
  return gate.inputs[1];
}

// The gates whose inputs commute take them in order, which puts a constant first.
Wire Gates::both(Wire a, Wire b) {
  if (a > b) std::swap(a, b);
  if (a == kZero || inverted_by(b) == a) return kZero;
  if (a == kOne || a == b) return b;
  if (const auto plain = inverted_by(b)) return intern(GateKind::first_only, a, *plain);
  if (const auto plain = inverted_by(a)) return intern(GateKind::first_only, b, *plain);
  return intern(GateKind::both, a, b);
}

Wire Gates::either(Wire a, Wire b) {
  if (a > b) std::swap(a, b);
  if (a == kOne || inverted_by(b) == a) return kOne;
  if (a == kZero || a == b) return b;
  return intern(GateKind::either, a, b);
}

Wire Gates::differ(Wire a, Wire b) {
  if (a > b) std::swap(a, b);
  if (a == b) return kZero;
  if (a == kZero) return b;
  if (const auto plain = inverted_by(b); plain && a == kOne) return *plain;
  return intern(GateKind::differ, a, b);
}

Wire Gates::choice(Wire condition, Wire yes, Wire no) {
  if (condition == kOne || yes == no) return yes;
  if (condition == kZero) return no;
  if (const auto plain = inverted_by(condition)) return choice(*plain, no, yes);
  if (no == kZero) return both(condition, yes);
  if (yes == kZero) return first_only(no, condition);
  if (yes == kOne) return either(condition, no);
  return intern(GateKind::choice, condition, yes, no);
}

Gates::Added Gates::add(Wire a, Wire b, Wire c) {
  std::array inputs{a, b, c};
  std::ranges::sort(inputs);
  const auto [low, middle, high] = inputs;
  if (low == kZero) return {differ(middle, high), both(middle, high)};
  if (low == kOne) return {inverse(differ(middle, high)), either(middle, high)};
  const Wire sum = intern(GateKind::sum, low, middle, high);
  return {sum, intern(GateKind::carry, low, middle, high)};
}

}  // namespace everyn::formula
