#include "code_proofs/solution_replay.hpp"

#include "base/mix.hpp"
#include "inputs/edges.hpp"
#include "inputs/typed_samples.hpp"

namespace everyn::code_proofs {
namespace {

using solutions::Batch;

constexpr std::size_t kSampled = 4096;

// Once the core edges are done, the sample stops after this long.
constexpr Seconds kSampleTime{0.1};

std::optional<FailingInput> failure_in(const solutions::Answers& answers,
                                       std::span<const u64> values) {
  const Input games(values.begin(), values.end());
  if (const auto& failure = answers.failure)
    return FailingInput{
        .keys = games, .kind = failure->kind, .detail = failure->detail, .game = failure->suspect};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const u64 winner = solutions::true_winner(values[i]);
    if (answers.winners.at(i) != winner)
      return FailingInput{
          .keys = games, .expected = winner, .actual = answers.winners.at(i), .game = i};
  }
  return std::nullopt;
}

// After the core edges, random N and other edges take turns, so that any beginning has both.
std::vector<u64> sample_values(Range range, std::vector<u64> values) {
  const std::vector<u64> edges = edge_values(range);
  for (u64 i = 0; i < std::min<Count>(range.size(), kSampled); ++i) {
    values.push_back(i % 2 == 0 ? draw_by_length(range, mix(i)) : draw_evenly(range, mix(i)));
    values.push_back(edges[i * 1'000'003 % edges.size()]);
  }
  return values;
}

}  // namespace

bool RealSolution::allow_batches() {
  allows_batches_ = true;
  return !sample().failed.empty();
}

Trial RealSolution::sample() {
  if (!sample_) sample_ = take_sample();
  Trial trial = *sample_;
  std::erase_if(trial.failed,
                [&](const FailingInput& f) { return f.keys.size() > 1 && !allows_batches_; });
  return trial;
}

Trial RealSolution::take_sample() {
  const std::vector<u64> core = core_edge_values(range_);
  const std::vector<u64> values = sample_values(range_, core);
  const Stopwatch watch;
  Trial trial;
  for (std::span rest(values); !rest.empty() && trial.failed.empty();) {
    // A program may rely on the puzzle's limit on the number of games.
    const auto batch =
        rest.first(std::min(is_program_ ? solutions::kPuzzleMaxGames : kSampled, rest.size()));
    if (auto failure = failure_in(runner_.run_briefly(Batch::of(batch), StopToken()), batch)) {
      const Input alone{batch[failure->game]};
      const Trial again = failure->kind == MismatchKind::hang ? Trial() : run({&alone, 1});
      if (!is_program_ && again.failed.empty()) {
        failure->keys = alone;
        failure->game = 0;
        failure->detail += failure->detail.empty() ? "only after other calls" : "";
      }
      trial.failed = {again.failed.empty() ? *failure : again.failed.front()};
    }
    trial.tried += batch.size();
    rest = rest.subspan(batch.size());
    if (trial.tried > core.size() && watch.elapsed() > kSampleTime) break;
  }
  return trial;
}

Trial RealSolution::run(std::span<const Input> inputs) {
  Trial trial;
  for (const Input& games : inputs) {
    trial.tried += games.size();
    if (auto failure = failure_in(runner_.run_patiently(Batch::of(games), StopToken()), games))
      trial.failed.push_back(std::move(*failure));
  }
  return trial;
}

}  // namespace everyn::code_proofs
