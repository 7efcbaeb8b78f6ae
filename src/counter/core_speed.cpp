#include "counter/core_speed.hpp"

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "counter/claim.hpp"
#include "os/cores.hpp"
#include "os/resources.hpp"

namespace everyn::counter {
namespace {

constexpr std::size_t kFewestTurns = 10;
constexpr std::size_t kMostTurns = 1000;

// Longer than a scheduler's time slice, so that a core which is shared looks slow in every turn.
constexpr Seconds kLongestTurn{0.1};

// On this thread and not in a Driver, whose threads would run on any core.
Digest sweep_here(const Claim& claim, Range range) {
  const Inputs inputs = Inputs::range(range);
  const auto worker = claim.worker(inputs);
  WorkDone done;
  worker->work({range, kPageBits}, done, StopToken());
  const Tally tally = done.finished.sum();
  if (tally.mismatches != 0)
    throw AuditFailure("the closed form failed at N = {}", tally.failing.smallest);
  if (done.finished.covered().count() != range.size())
    throw AuditFailure("a sweep left some of its values out");
  return tally.digest;
}

// Every turn has values of its own, as a faulty core may be wrong on only a few.
void take_turn(CoreSpeed& speed, const Claim& claim, std::size_t turn) {
  const OnOneCore pinned(speed.core);
  try {
    claim.self_check();
    require_signature(sweep_here(claim, kSignatureRange).value());
    const u64 first = kTypicalN + turn * speed.values;
    const Stopwatch watch;
    const Seconds cpu_before = process_cpu_time();
    sweep_here(claim, {first, first + (speed.values - 1)});
    speed.repetitions.push_back({watch.elapsed(), process_cpu_time() - cpu_before});
  } catch (const AuditFailure& failure) {
    speed.fault = failure.what();
  }
}

}  // namespace

std::vector<CoreSpeed> measure_cores(const Kernel& kernel, Seconds time) {
  const Stopwatch watch;
  const auto claim = make_claim(Question::moves, kernel);
  std::vector<CoreSpeed> speeds;
  constexpr u64 kLeastPages = 64;
  Seconds fastest = Seconds::max();
  for (const unsigned core : allowed_cores()) {
    CoreSpeed& speed = speeds.emplace_back(CoreSpeed{core, kLeastPages << kPageBits});
    take_turn(speed, *claim, 0);
    for (const Repetition& trial : std::exchange(speed.repetitions, {}))
      fastest = std::min(fastest, trial.wall);
  }
  const Seconds turn_time =
      std::min(time / static_cast<double>(2 * kFewestTurns * speeds.size()), kLongestTurn);
  const auto pages = static_cast<u64>(kLeastPages * std::max(1.0, turn_time / fastest));
  for (std::size_t turn = 0; turn < kFewestTurns || (turn < kMostTurns && watch.elapsed() < time);
       ++turn) {
    for (CoreSpeed& speed : speeds) {
      speed.values = pages << kPageBits;
      if (!speed.fault) take_turn(speed, *claim, turn);
    }
  }
  return speeds;
}

}  // namespace everyn::counter
