#include "source_proofs/solution_replay.hpp"

#include <fmt/format.h>

#include "base/mix.hpp"
#include "counter/rules.hpp"
#include "inputs/edges.hpp"
#include "inputs/typed_samples.hpp"
#include "solutions/timed_runner.hpp"
#include "text/text.hpp"

namespace everyn::source_proofs {
namespace {

using solutions::Answers;
using solutions::Batch;
using solutions::true_winner;

constexpr std::size_t kPuzzleGames = solutions::kPuzzleMaxGames;
constexpr std::size_t kReplayBatch = 4096;

// Once the core edges are done, the replay stops after this long.
constexpr Seconds kReplayTime{1};

struct Difference {
  std::size_t place;
  std::string text;
};

std::optional<Difference> first_difference(const Answers& answers, std::span<const u64> values) {
  if (const auto& failure = answers.failure) {
    return Difference{failure->suspect, fmt::format("gives no answer near N = {} ({})",
                                                    values[failure->suspect], failure->detail)};
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (answers.winners.at(i) == true_winner(values[i])) continue;
    return Difference{i, fmt::format("answers {} for N = {}, which is wrong",
                                     counter::player_name(answers.winners.at(i)), values[i])};
  }
  return std::nullopt;
}

// After the core edges, random N and other edges take turns, so that any beginning has both.
std::vector<u64> replay_values(Range range, std::vector<u64> values) {
  const std::vector<u64> edges = edge_values(range);
  const u64 pairs = static_cast<u64>(std::min<Count>(range.size(), 100'000));
  for (u64 i = 0; i < pairs; ++i) {
    values.push_back(i % 2 == 0 ? draw_by_length(range, mix(i)) : draw_evenly(range, mix(i)));
    values.push_back(edges[i * 1'000'003 % edges.size()]);
  }
  return values;
}

}  // namespace

Replay replay_solution(const solutions::Solution& solution, Range range) {
  const std::vector<u64> core = core_edge_values(range);
  const std::vector<u64> values = replay_values(range, core);
  solutions::Profile profile;
  solutions::TimedRunner runner(solution, profile);
  const Stopwatch watch;
  Replay replay;
  std::size_t size = kReplayBatch;
  for (std::span rest(values); !rest.empty();) {
    const auto batch = rest.first(std::min(size, rest.size()));
    auto difference = first_difference(runner.run_to_count(Batch::of(batch), StopToken()), batch);
    if (difference && solution.is_program && batch.size() > kPuzzleGames) {
      // A program may rely on the puzzle's limit on the number of games.
      replay.remark = fmt::format("With more than the puzzle's {} games, your own build {}.",
                                  kPuzzleGames, difference->text);
      size = kPuzzleGames;
      const std::size_t end = std::max(difference->place + 1, kPuzzleGames);
      const auto around = batch.subspan(end - kPuzzleGames, kPuzzleGames);
      difference = first_difference(runner.run_patiently(Batch::of(around), StopToken()), around);
      if (!difference) continue;
    }
    if (difference) return {.difference = difference->text};
    replay.agreed += batch.size();
    rest = rest.subspan(batch.size());
    if (replay.agreed > core.size() && watch.elapsed() > kReplayTime) break;
  }
  return replay;
}

std::vector<FailingInput> confirmed_by(const solutions::Solution& solution,
                                       std::vector<FailingInput> failures) {
  solutions::Profile profile;
  solutions::TimedRunner runner(solution, profile);
  std::erase_if(failures, [&](const FailingInput& failure) {
    return !first_difference(runner.run_patiently(Batch::of(failure.keys), StopToken()),
                             failure.keys);
  });
  return failures;
}

}  // namespace everyn::source_proofs
