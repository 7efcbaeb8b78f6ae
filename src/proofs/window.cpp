#include "proofs/window.hpp"

#include "base/contract.hpp"
#include "text/text.hpp"

namespace everyn::proofs {
namespace {

// The heaps of the window at which the check fails, and so all N at which it does.
class Recurrences {
 public:
  explicit Recurrences(games::Cycle cycle) : cycle_(cycle) {}

  /// In ascending order.
  void add(u64 place) { (place < cycle_.preperiod ? once_ : repeating_).push_back(place); }

  /// The number of failing N below `end`.
  [[nodiscard]] Count below(Count end) const {
    const auto count_below = [](const std::vector<u64>& places, Count bound) {
      return static_cast<Count>(std::ranges::lower_bound(places, bound) - places.begin());
    };
    if (end <= cycle_.preperiod) return count_below(once_, end);
    const Count beyond = end - cycle_.preperiod;
    return once_.size() + beyond / cycle_.period * repeating_.size() +
           count_below(repeating_, cycle_.preperiod + beyond % cycle_.period);
  }

  /// The failing N that has `rank` others below it.
  [[nodiscard]] u64 at(Count rank) const {
    if (rank < once_.size()) return once_[static_cast<std::size_t>(rank)];
    rank -= once_.size();
    return repeating_[static_cast<std::size_t>(rank % repeating_.size())] +
           static_cast<u64>(rank / repeating_.size()) * cycle_.period;
  }

 private:
  games::Cycle cycle_;
  std::vector<u64> once_;
  std::vector<u64> repeating_;
};

struct Checked {
  u64 value = 0;
  bool fails = false;

  friend bool operator==(Checked, Checked) = default;
};

class HeapChecks {
 public:
  explicit HeapChecks(Checker& checker) : checker_(checker) { findings_.keeps_values = true; }

  Checked at(u64 n) {
    const Count before = findings_.tally.mismatches;
    findings_.values.clear();
    checker_.check(Range{n, n}, findings_, never_);
    ensure(findings_.values.size() == 1, "a checker gives one value for each N");
    return {findings_.values.front(), findings_.tally.mismatches != before};
  }

 private:
  Checker& checker_;
  Findings findings_{0};
  StopToken never_;
};

}  // namespace

Result prove_by_window(Checker& checker, games::Cycle cycle, const Request& request,
                       const Describe& confirm) {
  HeapChecks checks(checker);
  Recurrences failing(cycle);
  u64 repeating = 0;
  for (u64 place = 0; place < cycle.preperiod + cycle.period; ++place) {
    const Checked result = checks.at(place);
    if (result.fails) failing.add(place);
    if (place < cycle.preperiod) continue;
    const u64 last_return = kMaxU64 - (kMaxU64 - place) % cycle.period;
    if (checks.at(place + cycle.period) == result && checks.at(last_return) == result) ++repeating;
  }
  if (repeating != cycle.period) {
    throw AuditFailure(
        "the game says that its check repeats every {} from heap {} on, but it does not; this is a "
        "bug in everyn",
        counted(cycle.period, "heap"), grouped(cycle.preperiod));
  }

  Result result;
  const Count before = failing.below(request.range.first);
  result.failing = failing.below(Count{request.range.last} + 1) - before;
  for (Count i = 0; i < std::min<Count>(result.failing, request.max_listed); ++i)
    result.smallest.push_back(confirm(failing.at(before + i)));

  const unsigned level = level_for_tiles(request.range.size());
  std::vector<FailingTile> tiles;
  for_each_aligned_piece(request.range, level, [&](Range tile) {
    const Count low = failing.below(tile.first);
    const Count high = failing.below(Count{tile.last} + 1);
    if (high > low) tiles.push_back({{failing.at(low), failing.at(high - 1)}, high - low});
  });
  result.regions = regions_of(tiles, level, confirm);
  result.conclusions = {
      {fmt::format("from heap {} on, the check repeats every {}", grouped(cycle.preperiod),
                   counted(cycle.period, "heap")),
       repeating == cycle.period},
      {"the check passes in that window wherever the range meets it", result.failing == 0}};
  return result;
}

}  // namespace everyn::proofs
