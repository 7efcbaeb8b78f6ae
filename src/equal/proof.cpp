#include "equal/proof.hpp"

#include "base/stop.hpp"
#include "code_proofs/findings.hpp"
#include "inputs/sample_inputs.hpp"

namespace everyn::equal {
namespace {

constexpr std::size_t kQuickSample = 20'000;
constexpr Seconds kQuickSampleTime{0.5};
constexpr Seconds kSampleHangLimit{0.5};

class RealPair final : public code_proofs::RealBuild {
 public:
  RealPair(const FunctionPair& pair, const TrialLimits& limits) : pair_(pair), limits_(limits) {}

  code_proofs::Trial sample() override {
    code_proofs::Trial trial;
    add(sample_inputs(pair_.axes, kQuickSample),
        {kQuickSampleTime, std::max<std::size_t>(limits_.listed, 1), kSampleHangLimit}, trial);
    return trial;
  }

  // A trial stops after a few crashes.
  code_proofs::Trial run(std::span<const code_proofs::Input> inputs) override {
    std::vector<Keys> keys;
    std::ranges::transform(inputs, std::back_inserter(keys), code_proofs::keys_of);
    code_proofs::Trial trial;
    for (std::span rest(keys); !rest.empty();)
      rest = rest.subspan(add(rest, {Seconds::max(), inputs.size(), limits_.hang_limit}, trial));
    return trial;
  }

 private:
  // Returns how many it has tried.
  std::size_t add(std::span<const Keys> inputs, const TrialLimits& limits,
                  code_proofs::Trial& all) const {
    Trial trial(pair_, limits);
    trial.run(inputs);
    const TrialResult& result = trial.result();
    if (result.was_stopped) throw Abandoned();
    all.tried += result.tried - result.excluded;
    all.unlisted += result.tally.mismatches - result.smallest.size();
    for (const auto& [keys, seen] : result.smallest) {
      all.failed.push_back({{keys.begin(), keys.begin() + std::ssize(pair_.axes)},
                            seen.kind,
                            seen.detail,
                            seen.expected.value_or(0),
                            seen.actual.value_or(0)});
    }
    return static_cast<std::size_t>(result.tried);
  }

  const FunctionPair& pair_;
  const TrialLimits& limits_;
};

std::optional<std::string> obstacle_to_a_proof(const FunctionPair& pair) {
  if (is_float(pair.info.value_format)) return "a floating-point result is not modelled";
  if (pair.also.effects() || pair.rounding != Rounding::nearest)
    return "flags, errno and rounding modes are not modelled";
  return code_proofs::missing_for_proofs();
}

}  // namespace

void prove_pair(const FunctionPair& pair, const std::vector<code_proofs::Code>& code,
                const process::ScratchFolder& scratch, const code_proofs::Effort& effort,
                const TrialLimits& limits, Summary& summary) {
  if (const auto obstacle = obstacle_to_a_proof(pair)) {
    summary.notes.push_back(fmt::format("No proof: {}.", *obstacle));
    return;
  }
  const code_proofs::Question question{
      .subject = code_proofs::Subject::pair, .parameters = pair.axes, .max_listed = limits.listed};
  RealPair real(pair, limits);
  const code_proofs::Decision decision =
      decide(code_proofs::Prover(code, scratch), question, real, effort);
  enter_decision(summary, decision, question, code);
  if (!decision.answer.decided)
    summary.notes.push_back(fmt::format("No proof: {}.", printable(decision.answer.obstacle)));
}

}  // namespace everyn::equal
