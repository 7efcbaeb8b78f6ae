#include "proof/window.hpp"

#include "base/errors.hpp"
#include "text/text.hpp"
#include "games/catalog.hpp"
#include "proof/provers.hpp"

namespace everyn::proof {
namespace {

// The N in `range` that fold to `place`: the first of them, and how many there are.
std::pair<u64, Count> recurrences(u64 place, games::Cycle cycle, Range range) {
  if (place < cycle.preperiod) return {place, range.contains(place) ? 1 : 0};
  const Count behind = range.first - std::min(place, range.first);
  const Count first = place + (behind + cycle.period - 1) / cycle.period * cycle.period;
  if (first > range.last) return {0, 0};
  return {static_cast<u64>(first), (range.last - first) / cycle.period + 1};
}

}  // namespace

Result prove_by_window(const Claim& claim, const Request& request) {
  const auto cycle = dynamic_cast<const games::GameClaim&>(claim).game().check_cycle();
  if (!cycle) throw RunError("{} has no repeating window", claim.info().name);

  Result result;
  MismatchList smallest(request.max_listed);
  const auto checker = claim.checker();
  const StopToken never;
  Findings findings(0);
  for (u64 place = 0; place < cycle->preperiod + cycle->period; ++place) {
    findings.tally = {};
    checker->check(Range{place, place}, findings, never);
    if (findings.tally.mismatches == 0) continue;
    auto [n, count] = recurrences(place, *cycle, request.range);
    result.failing += count;
    for (; count > 0 && smallest.wants(n); --count, n += cycle->period) smallest.add({.n = n});
  }
  for (const Mismatch& mismatch : smallest.items())
    result.smallest.push_back(confirm(claim, mismatch.n));
  result.conclusions = {
      {fmt::format("from heap {} on, the check repeats every {}", grouped(cycle->preperiod),
                   counted(cycle->period, "heap")),
       true},
      {"the check passes in that window wherever the range meets it", result.failing == 0}};
  return result;
}

}  // namespace everyn::proof
