#include "equal/proof.hpp"

#include "base/stop.hpp"
#include "report/code_report.hpp"
#include "source_proofs/findings.hpp"

namespace everyn::equal {
namespace {

using source_proofs::Decision;
using source_proofs::FailingInput;

constexpr std::size_t kReplayed = 50'000;
constexpr Seconds kReplayTime{2};

std::optional<std::string> obstacle_to_proof(const NamedPair& pair) {
  if (pair.reference().unit() == nullptr || pair.candidate().unit() == nullptr)
    return "a proof needs the source of both functions";
  if (is_float(pair.claim().value_format) ||
      std::ranges::any_of(pair.domain(), [](detail::Type type) { return is_float(type); })) {
    return "floating-point parameters and results are not modelled";
  }
  return source_proofs::missing_for_proofs();
}

// Two functions of one text share a module. Each still runs in a memory of its own.
Decision decide_pair(const NamedPair& pair, const Axes& axes, const std::optional<Path>& smt_file,
                     const TrialLimits& limits) {
  source_proofs::Question question{
      .subject = source_proofs::Subject::pair, .parameters = axes, .max_listed = limits.listed};
  std::vector<source_proofs::Module> modules;
  for (const NamedFunction* side : {&pair.reference(), &pair.candidate()}) {
    if (modules.empty() || modules.back().unit.text() != side->unit()->text())
      modules.push_back({*side->unit(), ""});
    const std::string symbol = "everyn_" + side->judged().role;
    modules.back().addition += side->wrapper(symbol, pair.domain());
    question.functions.push_back(
        {symbol, side->signature().name,
         side->signature().result.type().format == detail::Format::signed_integer,
         modules.size() - 1});
  }
  return decide(source_proofs::Prover(modules, pair.scratch()), question, limits.time, smt_file);
}

Trial whole_trial(const NamedPair& pair, std::span<const Input> inputs, const TrialLimits& limits) {
  Trial trial = try_inputs(pair.functions(), inputs, limits);
  if (trial.was_stopped && trial.failed == 0) throw Abandoned();
  return trial;
}

void confirm(Decision& decision, const NamedPair& pair, std::optional<Seconds> hang_limit) {
  const std::vector<FailingInput> wrong = wrong_answers_in(decision.answer);
  std::vector<Input> inputs;
  for (const FailingInput& failure : wrong) inputs.push_back(failure.keys);
  std::vector<FailingInput> given;
  for (const auto& [input, m] :
       whole_trial(pair, inputs, {Seconds::max(), inputs.size(), hang_limit}).smallest) {
    if (m.expected && m.actual)
      given.push_back({.keys = input, .expected = *m.expected, .actual = *m.actual});
  }
  const auto alike = [](const FailingInput& a, const FailingInput& b) {
    return a.keys == b.keys && a.expected == b.expected && a.actual == b.actual;
  };
  if (std::ranges::equal(wrong, given, alike)) return;
  decision.answer = with_only(std::move(given), decision.answer);
  if (decision.answer.decided) decision.notes.emplace_back(source_proofs::kCompilersDiffer);
}

std::string difference_text(const Trial& replay, const ClaimInfo& claim) {
  const auto& [input, mismatch] = *replay.smallest.begin();
  return fmt::format("the two agree as clang reads them, but not in your own build, at {}{}",
                     mismatch_input_text(source_proofs::placed_at(input, mismatch, claim), claim),
                     mismatch.detail.empty() ? "" : fmt::format(" ({})", mismatch.detail));
}

}  // namespace

void prove_pair(const NamedPair& pair, std::optional<Range> range,
                const std::optional<Path>& smt_file, const TrialLimits& limits, Summary& summary) {
  const Axes axes = axes_within(pair.claim(), range);
  const auto obstacle = obstacle_to_proof(pair);
  Decision decision = obstacle ? Decision{.answer = {.obstacle = *obstacle}}
                               : decide_pair(pair, axes, smt_file, limits);
  Trial replay;
  if (decision.holds()) {
    replay = whole_trial(pair, sample_inputs(axes, kReplayed), {kReplayTime, 1, limits.hang_limit});
    if (replay.failed > 0) decision.answer = {.obstacle = difference_text(replay, pair.claim())};
  } else {
    confirm(decision, pair, limits.hang_limit);
  }
  summary.notes = decision.notes;
  if (decision.answer.decided) {
    enter_decision(summary, decision, source_proofs::Subject::pair);
    std::get<CodeEvidence>(summary.evidence).replayed = replay.tried;
  } else {
    summary.notes.push_back(fmt::format("No proof: {}.", printable(decision.answer.obstacle)));
  }
}

}  // namespace everyn::equal
