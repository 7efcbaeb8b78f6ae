#include "counter/node_speed.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "os/resources.hpp"
#include "sweep/driver.hpp"

namespace everyn::counter {
namespace {

// `compare` needs four to six, and reads up to 2000.
constexpr std::size_t kFewestRounds = 6;
constexpr std::size_t kUsualRounds = 20;
constexpr std::size_t kMostRounds = 1000;

// A sweep has a few milliseconds of fixed work, which a shorter repetition would measure instead.
constexpr Seconds kShortestRepetition{0.2};
constexpr Seconds kLongestRepetition{1};

struct TimedSweep {
  Repetition took;
  Digest digest;
};

TimedSweep timed_sweep(const std::shared_ptr<const Claim>& claim, u64 values, unsigned threads) {
  const Range range{kTypicalN, kTypicalN + (values - 1)};
  const Stopwatch watch;
  const Seconds cpu_before = process_cpu_time();
  // A device is measured as in the middle of a long job. At its start the tiles are still tiny.
  const TileScale scale{.covered_before = claim->devices() > 0 ? values : 0};
  Driver driver(claim, std::make_shared<Inputs>(Inputs::range(range)),
                {.threads = threads, .scale = scale});
  if (const unsigned wanted = claim->threads_with(threads); driver.threads() < wanted)
    throw RunError("only {} of {} threads could start", driver.threads(), wanted);
  driver.feed({range});
  driver.close();
  const SweepResult result = run_to_end(driver, range.size());
  const Repetition took{watch.elapsed(), process_cpu_time() - cpu_before};
  result.rethrow_error();
  const Tally tally = result.finished.sum();
  if (tally.mismatches != 0) {
    throw AuditFailure("the closed form failed at N = {}; suspect the hardware or the compiler",
                       tally.failing.smallest);
  }
  return {took, tally.digest};
}

// As many whole pages as take about `time`. A stall adds no CPU time, so it cannot make them too
// few.
u64 values_for(const std::shared_ptr<const Claim>& claim, unsigned threads, Seconds time) {
  for (u64 pages = threads;; pages *= 4) {
    const auto [wall, cpu] = timed_sweep(claim, pages << kPageBits, threads).took;
    const Seconds took = claim->devices() > 0 ? wall : std::min(wall, cpu);
    if (took > time / 4)
      return static_cast<u64>(std::ceil(static_cast<double>(pages) * (time / took))) << kPageBits;
  }
}

}  // namespace

void require_signature(u64 digest) {
  if (digest == kSignature) return;
  throw AuditFailure(
      "the signature is {:016x}, and not {:016x}; do not trust this build on this machine", digest,
      kSignature);
}

NodeSpeed measure_node(const std::shared_ptr<const Claim>& claim,
                       const std::vector<unsigned>& threads, Seconds time) {
  claim->self_check();
  const Stopwatch watch;
  NodeSpeed node{timed_sweep(claim, static_cast<u64>(kSignatureRange.size()), 1).digest.value()};
  require_signature(node.signature);

  const Seconds share = std::clamp(time / static_cast<double>(kUsualRounds * threads.size()),
                                   claim->devices() > 0 ? kLongestRepetition : kShortestRepetition,
                                   kLongestRepetition);
  for (const unsigned count : threads)
    node.speeds.push_back({count, values_for(claim, count, share)});

  std::vector<Digest> digests(threads.size());
  for (std::size_t round = 0;
       round < kFewestRounds || (round < kMostRounds && watch.elapsed() < time); ++round) {
    for (std::size_t i = 0; i < threads.size(); ++i) {
      ThreadsSpeed& speed = node.speeds[i];
      const TimedSweep sweep = timed_sweep(claim, speed.values, speed.threads);
      if (round > 0 && sweep.digest != digests[i])
        throw AuditFailure("two sweeps of one range gave different digests; suspect the hardware");
      digests[i] = sweep.digest;
      speed.repetitions.push_back(sweep.took);
    }
  }
  return node;
}

}  // namespace everyn::counter
