#include "formula/planes.hpp"

#include <utility>

#include "formula/gate_loops.hpp"

namespace everyn::formula {
namespace {

constexpr std::size_t kPlaneLanes = UserFormula::Evaluator::kMaxSize;
constexpr auto kPlaneLaneBits = static_cast<std::size_t>(std::countr_zero(kPlaneLanes));

struct alignas(64) Slot {
  Plane bits{};
};

std::vector<Step<u64*>> steps_on(std::span<Slot> slots, const Schedule& schedule) {
  std::vector<Step<u64*>> steps;
  for (const auto& [kind, inputs, outputs] : schedule.steps) {
    Step<u64*>& step = steps.emplace_back(Step<u64*>{kind});
    for (const std::size_t slot : inputs) step.inputs.push_back(slots[slot].bits.data());
    for (const std::size_t slot : outputs) step.outputs.push_back(slots[slot].bits.data());
  }
  return steps;
}

class PlaneEvaluator final : public UserFormula::Evaluator {
 public:
  PlaneEvaluator(Schedule schedule, std::unique_ptr<Evaluator> by_values)
      : schedule_(std::move(schedule)),
        slots_(schedule_.slots),
        steps_(steps_on(slots_, schedule_)),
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
    run_steps(steps_);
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
  std::vector<Step<u64*>> steps_;  // points into slots_
  u64 first_ = 0;                  // of the values whose bits the slots hold
  std::unique_ptr<Evaluator> by_values_;
};

}  // namespace

std::unique_ptr<UserFormula::Evaluator> plane_evaluator(
    const Circuit& circuit, std::unique_ptr<UserFormula::Evaluator> by_values) {
  return std::make_unique<PlaneEvaluator>(schedule_of(circuit), std::move(by_values));
}

std::size_t cost_on_planes(const Circuit& circuit) {
  std::size_t cycles = 0;
  const Schedule schedule = schedule_of(circuit);
  for (const auto& step : schedule.steps) cycles += cost_of(step);
  return cycles;
}

}  // namespace everyn::formula
