// The methods of `everyn equal` that report by themselves: the proof and the sample.
#include <fmt/format.h>

#include "base/stop.hpp"
#include "code/findings.hpp"
#include "code/pair_methods.hpp"
#include "code/pair_runner.hpp"
#include "model/input_text.hpp"
#include "report/code_report.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

constexpr std::size_t kReplayed = 50'000;
constexpr Seconds kPairReplayTime{2};
constexpr std::size_t kSampled = 3'000'000;
constexpr Seconds kSampleTime{10};

// Bounds reach this far only for a single argument.
Axes axes_within(const ClaimInfo& claim, std::optional<Range> range) {
  Axes axes = claim.axes;
  if (range && axes.size() == 1) axes.front().keys = *range;
  return axes;
}

Question question_about(const FunctionPair& pair, const Axes& axes, std::size_t max_listed) {
  const auto function = [](const char* symbol, const Signature& signature) {
    return Function{symbol, signature.function,
                    signature.result.format == ValueFormat::signed_number};
  };
  return {.subject = Subject::pair,
          .functions = {function("everyn_reference", pair.signatures().reference),
                        function("everyn_candidate", pair.signatures().candidate)},
          .parameters = axes,
          .max_listed = max_listed};
}

void confirm(Decision& decision, const PairRunner& runner) {
  const std::vector<FailingInput> wrong = wrong_answers_in(decision.answer);
  std::vector<Input> inputs;
  for (const FailingInput& failure : wrong) inputs.push_back(failure.keys);
  Trial trial;
  runner.run(inputs, Seconds::max(), trial);
  std::erase_if(trial.failures,
                [](const FailingInput& f) { return f.kind != MismatchKind::wrong; });
  const auto alike = [](const FailingInput& a, const FailingInput& b) {
    return a.keys == b.keys && a.expected == b.expected && a.actual == b.actual;
  };
  if (std::ranges::equal(wrong, trial.failures, alike)) return;
  decision.answer = with_only(std::move(trial.failures), decision.answer);
  if (decision.answer.decided) decision.notes.emplace_back(kCompilersDiffer);
}

std::string difference_text(const FailingInput& failure, const ClaimInfo& claim) {
  const Mismatch mismatch = mismatch_of(failure, claim);
  return fmt::format("the two agree as clang reads them, but not in your own build, at {}{}",
                     mismatch_input_text(mismatch, claim),
                     failure.detail.empty() ? "" : fmt::format(" ({})", failure.detail));
}

}  // namespace

Summary prove_pair(const FunctionPair& pair, std::optional<Range> range,
                   const ProofOptions& options, Seconds limit) {
  const Axes axes = axes_within(pair.claim(), range);
  const Prover prover(pair.signatures().unit, pair.text(), pair.scratch());
  Decision decision =
      decide(prover, question_about(pair, axes, options.max_listed), limit, options.smt_file);
  Trial replay;
  if (decision.holds()) {
    PairRunner(pair).run(sample_inputs(axes, kReplayed), kPairReplayTime, replay);
    if (!replay.failures.empty())
      decision.answer = {.obstacle = difference_text(replay.failures.front(), pair.claim())};
  } else if (!wrong_answers_in(decision.answer).empty()) {
    confirm(decision, PairRunner(pair));
  }
  Summary summary = open_summary(pair.claim(), range);
  summary.notes = decision.notes;
  if (decision.answer.decided) {
    enter_decision(summary, decision, Subject::pair);
    std::get<CodeEvidence>(summary.evidence).replayed = replay.tried;
  } else {
    summary.notes.push_back(fmt::format("No proof: {}.", printable(decision.answer.obstacle)));
  }
  return summary;
}

Summary sample_pair(const FunctionPair& pair, std::optional<Range> range, std::size_t max_listed) {
  Summary summary = open_summary(pair.claim(), range);
  summary.scope = Scope::sample;
  std::get<CodeEvidence>(summary.evidence).is_sample = true;
  Trial trial;
  try {
    PairRunner(pair).run(sample_inputs(axes_within(pair.claim(), range), kSampled), kSampleTime,
                         trial);
  } catch (const Abandoned&) {
    summary.notes.emplace_back("The sample was stopped early.");
  }
  summary.extent.checked = trial.tried;
  summary.failures.count = trial.failures.size();
  std::ranges::sort(trial.failures, {}, &FailingInput::keys);
  trial.failures.resize(std::min(trial.failures.size(), max_listed));
  for (const FailingInput& failure : trial.failures)
    summary.failures.smallest.push_back(mismatch_of(failure, pair.claim()));
  return summary;
}

}  // namespace everyn::code
