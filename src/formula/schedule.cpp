#include "formula/schedule.hpp"

#include <algorithm>
#include <ranges>

namespace everyn::formula {
namespace {

auto outputs_of(const Gate& gate) {
  return std::views::iota(std::size_t{gate.first_output}, gate.first_output + gate.output_count());
}

// Drops the gates that lead nowhere, and the upper end of a sum of which only low bits are read.
void prune(Circuit& circuit) {
  std::vector<bool> is_read(circuit.wires);
  for (const Wire output : circuit.outputs) is_read[output] = true;
  for (Gate& gate : std::views::reverse(circuit.gates)) {
    std::size_t wanted = gate.output_count();
    while (wanted > 0 && !is_read[gate.first_output + wanted - 1]) --wanted;
    if (wanted == 0 || ripples(gate.kind))
      gate.inputs.resize(std::min(gate.inputs.size(), 2 * wanted));
    for (const Wire input : gate.inputs) is_read[input] = true;
  }
  std::erase_if(circuit.gates, [](const Gate& gate) { return gate.inputs.empty(); });
}

// By their distance from N and then by kind. Neighbours then do not wait for each other's stores,
// and they come in long stretches of one kind.
void sort_into_levels(Circuit& circuit) {
  std::vector<std::size_t> level(circuit.wires);
  for (const Gate& gate : circuit.gates) {
    const Wire latest = std::ranges::max(gate.inputs, {}, [&](Wire wire) { return level[wire]; });
    for (const std::size_t output : outputs_of(gate)) level[output] = level[latest] + 1;
  }
  std::ranges::stable_sort(circuit.gates, {}, [&](const Gate& gate) {
    return std::pair(level[gate.first_output], gate.kind);
  });
}

// Hands out slots, and takes each back when its wire has been read for the last time, so that they
// all stay in the first-level cache.
class Slots {
 public:
  explicit Slots(const Circuit& circuit) : reads_left_(circuit.wires), slot_of_(circuit.wires) {
    for (std::size_t wire = 0; wire < kGivenWires; ++wire) slot_of_[wire] = wire;
    for (const Wire output : circuit.outputs) ++reads_left_[output];
    for (const Gate& gate : circuit.gates) {
      for (const Wire input : gate.inputs) ++reads_left_[input];
    }
  }

  void place(const Gate& gate, Step<std::size_t>& step) {
    for (const std::size_t output : outputs_of(gate))
      step.outputs.push_back(slot_of_[output] = take());
    for (const Wire input : gate.inputs) {
      step.inputs.push_back(slot_of_[input]);
      --reads_left_[input];
      take_back_if_done(input);
    }
    for (const std::size_t output : outputs_of(gate)) take_back_if_done(output);
  }

  [[nodiscard]] std::size_t of(Wire wire) const { return slot_of_[wire]; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::size_t take() {
    if (spare_.empty()) return count_++;
    const std::size_t slot = spare_.back();
    spare_.pop_back();
    return slot;
  }

  void take_back_if_done(std::size_t wire) {
    if (wire >= kGivenWires && reads_left_[wire] == 0) spare_.push_back(slot_of_[wire]);
  }

  std::vector<std::size_t> reads_left_;
  std::vector<std::size_t> slot_of_;
  std::vector<std::size_t> spare_;
  std::size_t count_ = kGivenWires;
};

}  // namespace

Schedule schedule_of(Circuit circuit) {
  prune(circuit);
  sort_into_levels(circuit);
  Schedule schedule;
  Slots slots(circuit);
  for (const Gate& gate : circuit.gates) {
    if (schedule.steps.empty() || schedule.steps.back().kind != gate.kind || is_wide(gate.kind))
      schedule.steps.push_back({gate.kind});
    slots.place(gate, schedule.steps.back());
  }
  std::ranges::transform(circuit.outputs, schedule.outputs.begin(),
                         [&](Wire wire) { return slots.of(wire); });
  schedule.slots = slots.count();
  return schedule;
}

}  // namespace everyn::formula
