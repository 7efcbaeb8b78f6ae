#include "formula/planes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/tuning.hpp"

namespace everyn::formula {
namespace {

using Plane = UserFormula::Evaluator::Plane;

constexpr std::size_t kPlaneLanes = UserFormula::Evaluator::kMaxSize;
constexpr std::size_t kPlaneWords = kPlaneLanes / 64;
constexpr auto kPlaneLaneBits = static_cast<std::size_t>(std::countr_zero(kPlaneLanes));

struct alignas(64) Slot {
  Plane bits{};
};

// A gate whose wires have become slots. Its outputs never share a slot with its inputs.
struct Instruction {
  GateKind kind;
  Wire out;
  Wire carry_out;
  std::array<Wire, 3> in;
};

struct Schedule {
  std::vector<Instruction> instructions;
  decltype(Circuit::outputs) outputs{};
  std::size_t slots = kGivenWires;
};

// Orders the gates by their distance from N and then by kind. Neighbours then do not wait for each
// other's stores, and they come in long stretches of one kind.
Circuit in_levels(const Circuit& circuit) {
  std::vector<std::pair<std::size_t, GateKind>> rank(circuit.gates.size());
  for (std::size_t place = kGivenWires; place < rank.size(); ++place) {
    const auto [kind, inputs] = circuit.gates[place];
    // A carry stays next to its sum.
    rank[place] = {1 + std::max({rank[inputs[0]], rank[inputs[1]], rank[inputs[2]]}).first,
                   kind == GateKind::carry ? GateKind::sum : kind};
  }
  std::vector<Wire> order(rank.size());
  std::iota(order.begin(), order.end(), kZero);
  std::ranges::stable_sort(order, {}, [&](Wire wire) { return rank[wire]; });

  Circuit sorted{{}, circuit.outputs};
  std::vector<Wire> moved_to(rank.size());
  for (const Wire wire : order) {
    moved_to[wire] = static_cast<Wire>(sorted.gates.size());
    for (Wire& input : sorted.gates.emplace_back(circuit.gates[wire]).inputs)
      input = moved_to[input];
  }
  for (Wire& output : sorted.outputs) output = moved_to[output];
  return sorted;
}

// For each wire, the last gate that reads it on the way to an output, or 0 if there is none.
std::vector<std::size_t> last_readers(const Circuit& circuit) {
  std::vector<std::size_t> last(circuit.gates.size());
  for (const Wire output : circuit.outputs) last[output] = last.size();
  for (std::size_t place = last.size(); place-- > kGivenWires;) {
    if (last[place] == 0) continue;
    for (const Wire input : circuit.gates[place].inputs) last[input] = std::max(last[input], place);
  }
  return last;
}

// Leaves out the gates that lead nowhere, and uses slots again, so that they stay in the
// first-level cache.
Schedule schedule_of(const Circuit& circuit) {
  const std::vector<std::size_t> last_reader = last_readers(circuit);
  Schedule schedule;
  std::vector<Wire> slot_of(circuit.gates.size());
  for (Wire wire = 0; wire < kGivenWires; ++wire) slot_of[wire] = wire;
  std::vector<Wire> spare;
  const auto new_slot = [&] {
    if (spare.empty()) return static_cast<Wire>(schedule.slots++);
    const Wire slot = spare.back();
    spare.pop_back();
    return slot;
  };

  for (std::size_t place = kGivenWires; place < circuit.gates.size(); ++place) {
    if (last_reader[place] == 0) continue;
    const auto [kind, inputs] = circuit.gates[place];
    Instruction& step = schedule.instructions.emplace_back(Instruction{
        kind, new_slot(), kZero, {slot_of[inputs[0]], slot_of[inputs[1]], slot_of[inputs[2]]}});
    slot_of[place] = step.out;
    if (kind == GateKind::sum && last_reader[place + 1] != 0) {
      step.kind = GateKind::adder;
      slot_of[++place] = step.carry_out = new_slot();
    }
    for (const Wire input : inputs) {
      const bool is_done = input >= kGivenWires && last_reader[input] == place;
      if (is_done && std::ranges::count(spare, slot_of[input]) == 0)
        spare.push_back(slot_of[input]);
    }
  }
  std::ranges::transform(circuit.outputs, schedule.outputs.begin(),
                         [&](Wire wire) { return slot_of[wire]; });
  return schedule;
}

// Unrolled only by four, so that GCC first makes vectors of the loop. Unrolled whole, it would load
// every input before the first store, and spill.
template <class Logic>
void run_gate(u64* __restrict out, const u64* a, const u64* b, const u64* c, Logic logic) {
#pragma GCC unroll 4
  for (std::size_t w = 0; w < kPlaneWords; ++w) out[w] = logic(a[w], b[w], c[w]);
}

void run_adder(u64* __restrict sum, u64* __restrict carry, const u64* a, const u64* b,
               const u64* c) {
#pragma GCC unroll 4
  for (std::size_t w = 0; w < kPlaneWords; ++w) {
    const u64 differ = a[w] ^ b[w];
    sum[w] = differ ^ c[w];
    carry[w] = (a[w] & b[w]) | (differ & c[w]);
  }
}

// Gates of one kind that follow each other, so that the kind is looked at once for them all.
struct Stretch {
  struct Places {
    u64* out;
    u64* carry_out;
    std::array<const u64*, 3> in;
  };

  GateKind kind;
  std::vector<Places> gates{};
};

std::vector<Stretch> stretches_of(const Schedule& schedule, std::span<Slot> slots) {
  const auto at = [&](Wire slot) { return slots[slot].bits.data(); };
  std::vector<Stretch> stretches;
  for (const auto& [kind, out, carry_out, in] : schedule.instructions) {
    if (stretches.empty() || stretches.back().kind != kind) stretches.push_back({kind});
    stretches.back().gates.push_back({at(out), at(carry_out), {at(in[0]), at(in[1]), at(in[2])}});
  }
  return stretches;
}

EVERYN_FOR_WIDEST_VECTORS void run_gates(std::span<const Stretch> stretches) {
  for (const Stretch& stretch : stretches) {
    const auto run = [&](auto logic) {
      for (const auto& gate : stretch.gates)
        run_gate(gate.out, gate.in[0], gate.in[1], gate.in[2], logic);
    };
    switch (stretch.kind) {
      case GateKind::both: run([](u64 a, u64 b, u64) { return a & b; }); break;
      case GateKind::either: run([](u64 a, u64 b, u64) { return a | b; }); break;
      case GateKind::differ: run([](u64 a, u64 b, u64) { return a ^ b; }); break;
      case GateKind::first_only: run([](u64 a, u64 b, u64) { return a & ~b; }); break;
      case GateKind::choice: run([](u64 a, u64 b, u64 c) { return (a & b) | (~a & c); }); break;
      case GateKind::carry: run([](u64 a, u64 b, u64 c) { return (a & b) | ((a | b) & c); }); break;
      case GateKind::sum: run([](u64 a, u64 b, u64 c) { return a ^ b ^ c; }); break;
      case GateKind::adder:
        for (const auto& gate : stretch.gates)
          run_adder(gate.out, gate.carry_out, gate.in[0], gate.in[1], gate.in[2]);
        break;
      case GateKind::given: break;
    }
  }
}

class PlaneEvaluator final : public UserFormula::Evaluator {
 public:
  PlaneEvaluator(Schedule schedule, std::unique_ptr<Evaluator> by_values)
      : schedule_(std::move(schedule)),
        slots_(schedule_.slots),
        stretches_(stretches_of(schedule_, slots_)),
        by_values_(std::move(by_values)) {
    slots_[kOne].bits.fill(kMaxU64);
    for (std::size_t k = 0; k < kPlaneLaneBits; ++k) {
      for (u64 lane = 0; lane < kPlaneLanes; ++lane)
        slots_[kFirstBitOfN + k].bits[lane / 64] |= (lane >> k & 1U) << (lane % 64);
    }
  }

  std::span<const u64> values(std::span<const u64> n) override { return by_values_->values(n); }

  const Sliced* sliced_values(u64 first) override {
    for (u64 changed = std::exchange(first_, first) ^ first; changed != 0; changed &= changed - 1)
      slots_[kFirstBitOfN + ctz(changed)].bits.fill(0 - (first >> ctz(changed) & 1U));
    run_gates(stretches_);
    for (std::size_t k = 0; k < result_.low_bits.size(); ++k)
      result_.low_bits[k] = slots_[schedule_.outputs[k]].bits;
    result_.any_higher_bit = slots_[schedule_.outputs.back()].bits;
    return &result_;
  }

 private:
  Sliced result_{};
  static_assert(std::tuple_size_v<decltype(Circuit::outputs)> == sizeof(Sliced) / sizeof(Plane));

  Schedule schedule_;
  std::vector<Slot> slots_;
  std::vector<Stretch> stretches_;  // points into slots_
  u64 first_ = 0;                   // of the values whose bits the slots hold
  std::unique_ptr<Evaluator> by_values_;
};

}  // namespace

std::unique_ptr<UserFormula::Evaluator> plane_evaluator(
    const Circuit& circuit, std::unique_ptr<UserFormula::Evaluator> by_values) {
  return std::make_unique<PlaneEvaluator>(schedule_of(in_levels(circuit)), std::move(by_values));
}

std::size_t cost_on_planes(const Circuit& circuit) {
  std::size_t cycles = 0;
  for (const Instruction& step : schedule_of(circuit).instructions)
    cycles += step.kind == GateKind::adder ? 10 : 6;
  return cycles;
}

}  // namespace everyn::formula
