#include "equal/sample.hpp"

#include <numeric>

#include "code_proofs/findings.hpp"
#include "functions/column_checker.hpp"
#include "functions/judge.hpp"
#include "os/deadline.hpp"

namespace everyn::equal {
namespace {

constexpr std::size_t kSampled = 3'000'000;
constexpr Seconds kSampleTime{10};

// An input's N is its place in the list.
class TrialRun {
 public:
  TrialRun(const FunctionPair& pair, std::span<const Input> inputs, const TrialLimits& limits)
      : run_(pair, limits.hang_limit), inputs_(inputs), limits_(limits) {}

  void run(Trial& trial) {
    const Stopwatch watch;
    // The first columns are short, as one call may take long.
    while (trial.tried < inputs_.size() && incidents_ < kMostIncidents &&
           watch.elapsed() < limits_.time) {
      poll_deadline();
      const auto tried = static_cast<std::size_t>(trial.tried);
      std::vector<u64> places(std::min({inputs_.size() - tried, tried + 1, Column::kSize}));
      std::iota(places.begin(), places.end(), tried);
      column_.fill(places, [&](u64 place) {
        Keys keys{};
        std::ranges::copy(inputs_[place], keys.begin());
        return keys;
      });
      Findings findings(Column::kSize);
      trial.tried += judge_up_to_a_failure(findings);
      trial.failed += findings.tally.mismatches;
      for (const Mismatch& mismatch : findings.listed.items()) {
        trial.smallest.emplace(inputs_[mismatch.n], mismatch);
        if (trial.smallest.size() > limits_.listed)
          trial.smallest.erase(std::prev(trial.smallest.end()));
      }
    }
  }

 private:
  // Returns how many inputs it has judged.
  std::size_t judge_up_to_a_failure(Findings& findings) {
    Reach reach = reference_->run(column_, 0, column_.size());
    if (Reach own = reach.end > 0 ? candidate_->run(column_, 0, reach.end) : Reach(); own.failure)
      reach = std::move(own);
    judge_.judge(column_, 0, reach.end, findings);
    if (!reach.failure) return reach.end;
    judge_.count_unanswered(
        {.n = column_.n(reach.end), .kind = reach.failure->kind, .detail = reach.failure->detail},
        findings);
    if (reach.failure->is_incident()) ++incidents_;
    if (reach.failure->kind == MismatchKind::hang) run_.watchdog.note_hang();
    return reach.end + 1;
  }

  PairRun run_;
  std::span<const Input> inputs_;
  TrialLimits limits_;
  Column column_{run_.pair.axes};
  std::unique_ptr<Evaluator> reference_ = run_.reference.make_evaluator();
  std::unique_ptr<Evaluator> candidate_ = run_.candidate.make_evaluator();
  Judge judge_{run_.pair, *reference_, *candidate_, Method::plain};
  std::size_t incidents_ = 0;
};

}  // namespace

Trial try_inputs(const FunctionPair& pair, std::span<const Input> inputs,
                 const TrialLimits& limits) {
  Trial trial;
  try {
    TrialRun(pair, inputs, limits).run(trial);
  } catch (const Abandoned&) {
    trial.was_stopped = true;
  }
  return trial;
}

// Bounds reach this far only for a single argument.
Axes axes_within(const ClaimInfo& claim, std::optional<Range> range) {
  Axes axes = claim.axes;
  if (range && axes.size() == 1) axes.front().keys = *range;
  return axes;
}

void sample_pair(const FunctionPair& pair, std::optional<Range> range, TrialLimits limits,
                 Summary& summary) {
  limits.time = kSampleTime;
  const Trial trial =
      try_inputs(pair, sample_inputs(axes_within(pair.info, range), kSampled), limits);
  summary.scope = Scope::sample;
  summary.evidence = CodeEvidence{.is_sample = true};
  summary.extent.checked = trial.tried;
  summary.failures.count = trial.failed;
  for (const auto& [input, mismatch] : trial.smallest)
    summary.failures.smallest.push_back(code_proofs::placed_at(input, mismatch, pair.info));
  if (trial.was_stopped) summary.notes.emplace_back("The sample was stopped early.");
}

}  // namespace everyn::equal
