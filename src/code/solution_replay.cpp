#include "code/solution_replay.hpp"

#include <fmt/format.h>

#include "base/mix.hpp"
#include "counter/rules.hpp"
#include "model/edges.hpp"
#include "model/typed_samples.hpp"
#include "os/deadline.hpp"
#include "text/text.hpp"

namespace everyn::code {
namespace {

using candidate::Answers;
using candidate::Batch;

constexpr std::size_t kPuzzleGames = 10;
constexpr std::size_t kReplayBatch = 4096;
constexpr Seconds kLongestBatch{10};

// Once the core edges are done, the replay stops after this long.
constexpr Seconds kReplayTime{1};

u64 true_winner(u64 n) { return counter::answer(counter::Question::winner, counter::simulate(n)); }

Answers answers_of(candidate::Runner& runner, std::span<const u64> values, bool fresh) {
  runner.start(Batch::of(values), fresh);
  const Stopwatch watch;
  auto answers = runner.wait([&] {
    poll_deadline();
    return watch.elapsed() > kLongestBatch;
  });
  return answers ? std::move(*answers) : runner.cut_off();
}

struct Difference {
  std::size_t place;
  std::string text;
};

std::optional<Difference> first_difference(const Answers& answers, std::span<const u64> values) {
  if (const auto& breakdown = answers.breakdown) {
    return Difference{breakdown->suspect,
                      fmt::format("gives no answer near N = {} ({})", values[breakdown->suspect],
                                  breakdown->detail.empty() ? "it hangs" : breakdown->detail)};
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

Replay replay_solution(const candidate::Solution& solution, Range range) {
  const std::vector<u64> core = core_edge_values(range);
  const std::vector<u64> values = replay_values(range, core);
  const auto runner = solution.make_runner();
  const Stopwatch watch;
  Replay replay;
  std::size_t size = kReplayBatch;
  for (std::span rest(values); !rest.empty();) {
    const auto batch = rest.first(std::min(size, rest.size()));
    auto difference = first_difference(answers_of(*runner, batch, false), batch);
    if (difference && solution.is_program && batch.size() > kPuzzleGames) {
      // A program may rely on the puzzle's limit on the number of games.
      replay.remark = fmt::format("With more than the puzzle's {} games, your own build {}.",
                                  kPuzzleGames, difference->text);
      size = kPuzzleGames;
      const std::size_t end = std::max(difference->place + 1, kPuzzleGames);
      const auto around = batch.subspan(end - kPuzzleGames, kPuzzleGames);
      difference = first_difference(answers_of(*runner, around, true), around);
      if (!difference) continue;
    }
    if (difference) return {.difference = difference->text};
    replay.agreed += batch.size();
    rest = rest.subspan(batch.size());
    if (replay.agreed > core.size() && watch.elapsed() > kReplayTime) break;
  }
  return replay;
}

std::vector<FailingInput> confirmed_by(const candidate::Solution& solution,
                                       std::vector<FailingInput> failures) {
  const auto runner = solution.make_runner();
  std::erase_if(failures, [&](const FailingInput& failure) {
    return !first_difference(answers_of(*runner, failure.keys, true), failure.keys);
  });
  return failures;
}

}  // namespace everyn::code
