#include "equal/proof.hpp"

#include "base/stop.hpp"
#include "code_proofs/findings.hpp"

namespace everyn::equal {
namespace {

constexpr std::size_t kQuickSample = 20'000;
constexpr Seconds kQuickSampleTime{0.5};
constexpr Seconds kSampleHangLimit{0.5};

class RealPair final : public code_proofs::RealBuild {
 public:
  RealPair(const FunctionPair& pair, const Axes& axes, const TrialLimits& limits)
      : pair_(pair), axes_(axes), limits_(limits) {}

  code_proofs::Trial sample() override {
    code_proofs::Trial trial;
    add(sample_inputs(axes_, kQuickSample),
        {kQuickSampleTime, std::max<std::size_t>(limits_.listed, 1), kSampleHangLimit}, trial);
    return trial;
  }

  // A trial stops after a few crashes.
  code_proofs::Trial run(std::span<const Input> inputs) override {
    code_proofs::Trial trial;
    while (trial.tried < inputs.size())
      add(inputs.subspan(static_cast<std::size_t>(trial.tried)),
          {Seconds::max(), inputs.size(), limits_.hang_limit}, trial);
    return trial;
  }

 private:
  void add(std::span<const Input> inputs, const TrialLimits& limits,
           code_proofs::Trial& all) const {
    const Trial trial = try_inputs(pair_, inputs, limits);
    if (trial.was_stopped) throw Abandoned();
    all.tried += trial.tried;
    all.unlisted += trial.failed - trial.smallest.size();
    for (const auto& [input, seen] : trial.smallest)
      all.failed.push_back(
          {input, seen.kind, seen.detail, seen.expected.value_or(0), seen.actual.value_or(0)});
  }

  const FunctionPair& pair_;
  const Axes& axes_;
  const TrialLimits& limits_;
};

}  // namespace

void prove_pair(const NamedPair& pair, std::optional<Range> range,
                const code_proofs::Effort& effort, const TrialLimits& limits, Summary& summary) {
  const auto obstacle = is_float(pair.claim().value_format)
                            ? "a floating-point result is not modelled"
                            : code_proofs::missing_for_proofs();
  if (obstacle) {
    summary.notes.push_back(fmt::format("No proof: {}.", *obstacle));
    return;
  }
  const code_proofs::Question question{.subject = code_proofs::Subject::pair,
                                       .parameters = axes_within(pair.claim(), range),
                                       .max_listed = limits.listed};
  const std::vector code{pair.reference().code(), pair.candidate().code()};
  RealPair real(pair.functions(), question.parameters, limits);
  const code_proofs::Decision decision =
      decide(code_proofs::Prover(code, pair.scratch()), question, real, effort);
  enter_decision(summary, decision, question, code);
  if (!decision.answer.decided)
    summary.notes.push_back(fmt::format("No proof: {}.", printable(decision.answer.obstacle)));
}

}  // namespace everyn::equal
