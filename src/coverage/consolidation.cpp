#include "coverage/consolidation.hpp"

#include <array>
#include <functional>
#include <ranges>
#include <tuple>

namespace everyn {
namespace {

using TilePointers = std::vector<Tile*>;

// More runs that agree add little, and would let a ledger grow without end.
constexpr std::size_t kMaxAgreeingRuns = 4;

void sort_tiles(TilePointers& tiles) {
  std::ranges::sort(tiles, [](const Tile* a, const Tile* b) {
    if (a->block != b->block) return a->block < b->block;
    // Of two copies the better informed comes first, and is the one that is kept.
    return std::tie(a->hosts, a->legs, b->tally.failing.known, a->tally.digest) <
           std::tie(b->hosts, b->legs, a->tally.failing.known, b->tally.digest);
  });
}

bool conflicts_with_any(const Tile& tile, const std::vector<const Tile*>& enclosing) {
  return std::ranges::any_of(
      enclosing, [&](const Tile* outer) { return !outer->tally.can_contain(tile.tally); });
}

class Consolidation {
 public:
  explicit Consolidation(ConsolidationRules rules) : rules_(std::move(rules)) {}

  /// Merges in place, and returns the tiles that are left, in order.
  TilePointers merge(std::deque<Tile>& tiles) {
    std::array<TilePointers, 65> levels;
    for (Tile& tile : tiles) levels[tile.block.level].push_back(&tile);
    TilePointers left_over;
    for (unsigned level = 0; level < levels.size(); ++level) {
      sort_tiles(levels[level]);
      TilePointers waiting;  // the runs of the block before, which may be this one's sibling
      for_each_same_block(levels[level], [&](std::span<Tile*> same_block) {
        TilePointers runs = without_copies(same_block);
        const bool agreed = compare(runs);
        if (agreed && level < rules_.level && !rules_.kept_whole.contains(runs.front()->block)) {
          pair_up(waiting, runs, levels[level + 1]);
          std::swap(waiting, runs);
        }
        left_over.insert(left_over.end(), runs.begin(), runs.end());
      });
      left_over.insert(left_over.end(), waiting.begin(), waiting.end());
    }
    sort_tiles(left_over);
    return left_over;
  }

  /// A tile above the level, as a version 1 ledger has, is compared with the sum of any smaller
  /// tiles that fill it. If they agree, they take its place and gain its hosts as a second run.
  std::deque<Tile> compare_oversized(const TilePointers& tiles) {
    std::deque<Tile> result;
    for_each_same_block(tiles, [&](std::span<Tile* const> runs) {
      const Block block = runs.front()->block;
      std::deque<Tile> parts;
      for (Tile* const* next = std::to_address(runs.end());
           block.level > rules_.level && next != std::to_address(tiles.end()) &&
           block.range().contains((*next)->block.first);
           ++next) {
        parts.push_back(**next);
      }
      if (!parts.empty() && replace_by_parts(runs, parts, result)) return;
      for (Tile* run : runs) result.push_back(std::move(*run));
    });
    return result;
  }

  /// Removes what adds nothing: old or distrusted parts of larger tiles.
  [[nodiscard]] TilePointers without_stale(TilePointers tiles) const {
    TilePointers kept;
    std::vector<const Tile*> enclosing;
    for_each_same_block(tiles, [&](std::span<Tile*> runs) {
      const Range range = runs.front()->block.range();
      while (!enclosing.empty() && !enclosing.back()->block.range().contains(range))
        enclosing.pop_back();
      const bool disputed = !unanimous(runs) || std::ranges::any_of(runs, [&](const Tile* run) {
        return conflicts_with_any(*run, enclosing);
      });
      const std::size_t before = kept.size();
      std::ranges::copy_if(runs, std::back_inserter(kept),
                           [&](const Tile* run) { return disputed || !is_stale(*run, enclosing); });
      enclosing.insert(enclosing.end(), kept.begin() + static_cast<std::ptrdiff_t>(before),
                       kept.end());
    });
    return kept;
  }

  Agreement agreement() && {
    return {RangeSet::of(std::move(between_runs_)), RangeSet::of(std::move(between_hosts_))};
  }

 private:
  [[nodiscard]] bool trusted(const Tile& tile) const {
    return !tile.hosts.overlaps(rules_.distrusted);
  }

  static TilePointers without_copies(std::span<Tile*> same_block) {
    TilePointers runs;
    std::ranges::unique_copy(
        same_block, std::back_inserter(runs), [](const Tile* a, const Tile* b) {
          return a->hosts == b->hosts && a->legs == b->legs && a->agrees_with(*b);
        });
    return runs;
  }

  bool compare(TilePointers& runs) {
    if (runs.size() == 1) return true;
    if (!unanimous(runs)) return false;
    const Range range = runs.front()->block.range();
    if (std::ranges::any_of(runs, [&](const Tile* run) { return run->legs != runs.front()->legs; }))
      between_runs_.push_back(range);
    if (independent_runs(runs) > 1) between_hosts_.push_back(range);
    while (runs.size() > kMaxAgreeingRuns) {
      auto surplus = std::ranges::adjacent_find(runs, {}, &Tile::hosts);
      if (surplus == runs.end())
        surplus = std::ranges::find_if(runs, [&](const Tile* run) { return !trusted(*run); });
      runs.erase(surplus != runs.end() ? surplus : runs.end() - 1);
    }
    return true;
  }

  // Pairs of the same hosts go first, so that a parent names as few hosts as it can. A run that
  // finds no partner stays as it is, until one comes.
  void pair_up(TilePointers& low, TilePointers& high, TilePointers& parents) const {
    if (low.empty() || low.front()->block.parent() != high.front()->block.parent()) return;
    for (const bool same_hosts : {true, false}) {
      std::erase_if(low, [&](Tile* run) {
        const auto partner = std::ranges::find_if(high, [&](const Tile* other) {
          return same_hosts ? other->hosts == run->hosts : trusted(*run) && trusted(*other);
        });
        if (partner == high.end()) return false;
        run->absorb(**partner);
        high.erase(partner);
        parents.push_back(run);
        return true;
      });
    }
  }

  // False if the runs must stay. Any sum of the parts is then added beside them as one more run.
  bool replace_by_parts(Runs runs, const std::deque<Tile>& parts, std::deque<Tile>& result) const {
    const Block block = runs.front()->block;
    std::deque<Tile> merged = parts;
    TilePointers sums = Consolidation({block.level, {}, rules_.distrusted}).merge(merged);
    std::erase_if(sums, [&](const Tile* sum) { return sum->block != block; });
    if (sums.empty()) return false;

    std::vector<const Tile*> all(runs.begin(), runs.end());
    all.insert(all.end(), sums.begin(), sums.end());
    // A part that overlaps another may not have gone into the sum, and so is not confirmed by it.
    std::vector<Range> ranges;
    for (const Tile& part : parts) ranges.push_back(part.block.range());
    const bool all_summed = RangeSet::overlaps_of(std::move(ranges)).empty();
    const auto is_copy = [&](const Tile* run) {
      return std::ranges::count(sums, run->legs, &Tile::legs) > 0;
    };
    if (!unanimous(all) || !(all_summed || std::ranges::all_of(runs, is_copy))) {
      for (const Tile* sum : sums) result.push_back(*sum);
      return false;
    }
    for (const Tile* run : runs | std::views::filter(std::not_fn(is_copy))) {
      for (const Tile& part : parts) {
        Tile& confirmed = result.emplace_back(part);
        confirmed.hosts = run->hosts;
        confirmed.legs = run->legs.times(part.block.range().size());
      }
    }
    return true;
  }

  [[nodiscard]] bool is_stale(const Tile& tile, const std::vector<const Tile*>& enclosing) const {
    return std::ranges::any_of(enclosing, [&](const Tile* outer) {
      return trusted(*outer) &&
             (!trusted(tile) || (outer->hosts.contains(tile.hosts) &&
                                 !rules_.run_twice.overlaps(tile.block.range())));
    });
  }

  ConsolidationRules rules_;
  std::vector<Range> between_runs_;
  std::vector<Range> between_hosts_;
};

}  // namespace

Agreement consolidate_tiles(std::deque<Tile>& tiles, const ConsolidationRules& rules) {
  Consolidation consolidation(rules);
  TilePointers merged = consolidation.merge(tiles);
  if (std::ranges::any_of(merged, [&](const Tile* t) { return t->block.level > rules.level; })) {
    tiles = consolidation.compare_oversized(merged);
    merged = consolidation.merge(tiles);
  }
  std::deque<Tile> kept;
  for (Tile* tile : consolidation.without_stale(std::move(merged)))
    kept.push_back(std::move(*tile));
  tiles = std::move(kept);
  return std::move(consolidation).agreement();
}

}  // namespace everyn
