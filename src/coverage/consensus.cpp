#include "coverage/consensus.hpp"

#include <map>

#include "coverage/vote.hpp"

namespace everyn {
namespace {

std::vector<const Tile*> in_block_order(const Coverage& coverage) {
  std::vector<const Tile*> tiles;
  for (const Tile& tile : coverage.tiles()) tiles.push_back(&tile);
  if (!std::ranges::is_sorted(tiles, {}, &Tile::block))
    std::ranges::stable_sort(tiles, {}, &Tile::block);
  return tiles;
}

// One vote for each block whose runs disagree, or that a run of a part of it contradicts.
std::vector<Vote> votes_on(const std::vector<const Tile*>& tiles, const HostSet& dropped) {
  std::vector<Vote> votes;
  for_each_same_block(tiles, [&](Runs runs) {
    const Range range = runs.front()->block.range();
    std::vector<const Tile*> objections;
    for (const Tile* const* part = std::to_address(runs.end());
         part != std::to_address(tiles.end()) && range.contains((*part)->block.first); ++part) {
      const auto fits = [&](const Tile* run) { return run->tally.can_contain((*part)->tally); };
      if (!std::ranges::all_of(runs, fits)) objections.push_back(*part);
    }
    if (!objections.empty() || !unanimous(runs)) votes.emplace_back(runs, objections, dropped);
  });
  return votes;
}

// Of runs that agree, the one that says most about its mismatches.
const Tile* best_informed(const std::vector<const Tile*>& runs) {
  return std::ranges::max(runs, {}, [](const Tile* run) {
    return std::pair(run->tally.failing.known, run->first != nullptr);
  });
}

}  // namespace

HostSet Consensus::distrusted_hosts(const Coverage& coverage) {
  const std::vector<const Tile*> tiles = in_block_order(coverage);
  HostSet hosts = outvoted_in(votes_on(tiles, coverage.dropped_hosts()));
  hosts.add(coverage.dropped_hosts());
  return hosts;
}

Consensus::Consensus(const Coverage& coverage) : coverage_(&coverage) {
  const std::vector<const Tile*> tiles = in_block_order(coverage);
  const std::vector<Vote> votes = votes_on(tiles, coverage.dropped_hosts());
  distrusted_ = outvoted_ = outvoted_in(votes);
  distrusted_.add(coverage.dropped_hosts());

  std::map<Block, std::vector<const Tile*>> found_right;
  RangeSet open;
  RangeSet disputed;
  for (const Vote& vote : votes) {
    Vote::Outcome outcome = vote.outcome(outvoted_);
    disputes_.push_back({vote.block().range(), vote.hosts(),
                         outcome.settled ? vote.hosts().within(distrusted_) : HostSet(),
                         outcome.settled, vote.open_to_parties() ? HostSet() : vote.hosts()});
    if (!outcome.settled) open.add(vote.block().range());
    disputed.add(vote.block().range());
    if (independent_runs(outcome.consensus) > 1) cross_checked_.add(vote.block().range());
    found_right[vote.block()] = std::move(outcome.consensus);
  }

  std::vector<Range> unconfirmed;  // To have agreed with a host that is not trusted is no check.
  for_each_same_block(tiles, [&](Runs all) {
    const Range range = all.front()->block.range();
    const auto vote = found_right.find(all.front()->block);
    std::vector<const Tile*> runs =
        vote != found_right.end() ? vote->second : std::vector(all.begin(), all.end());
    std::erase_if(runs, [&](const Tile* run) { return run->hosts.overlaps(distrusted_); });
    if (runs.size() < all.size() && independent_runs(runs) < 2) unconfirmed.push_back(range);
    if (runs.empty() || open.overlaps(range)) return;
    if (!covered_.contains(range.first)) {
      counted_.push_back({best_informed(runs), runs.size()});
      covered_.add(range);
    } else if (vote == found_right.end()) {
      uncompared_.add(range);
    }
  });
  discounted_ = coverage.covered().without(covered_).without(open);
  // Agreement from before a dispute may have been on the side that lost.
  disputed.add(RangeSet::of(std::move(unconfirmed)));
  cross_checked_.add(coverage.cross_checked().without(disputed));
  cross_checked_ = cross_checked_.within(covered_);
  double_checked_ = coverage.double_checked().without(disputed).within(covered_);
  double_checked_.add(cross_checked_);
  uncompared_ = uncompared_.without(double_checked_);
}

const Tile* Consensus::tile_at(u64 index) const {
  const auto next = std::ranges::partition_point(
      counted_, [&](CountedTile counted) { return counted.tile->block.range().last < index; });
  return next != counted_.end() && next->tile->block.first <= index ? next->tile : nullptr;
}

Range Consensus::widened(Range range) const {
  const Tile* const low = tile_at(range.first);
  const Tile* const high = tile_at(range.last);
  return {low != nullptr ? low->block.first : range.first,
          high != nullptr ? high->block.range().last : range.last};
}

Tally Consensus::tally(Range range) const {
  Tally sum;
  for (const CountedTile counted : counted_) {
    if (range.contains(counted.tile->block.range())) sum += counted.tile->tally;
  }
  return sum;
}

std::vector<Mismatch> Consensus::mismatches(Range range) const {
  MismatchList smallest(coverage_->list_capacity());
  for (const ListedMismatch& listed : coverage_->listed()) {
    if (listed.hosts.overlaps(distrusted_)) continue;
    if (listed.index) {
      const Tile* const tile = range.contains(*listed.index) ? tile_at(*listed.index) : nullptr;
      if (tile == nullptr || tile->tally.mismatches == 0) continue;
    }
    smallest.add(listed.mismatch);
  }
  // The list is the whole job's, and may have had no room for a part's own smallest mismatch.
  const Mismatch* first = nullptr;
  for (const auto& [tile, runs] : counted_) {
    if (!range.contains(tile->block.range()) || tile->tally.mismatches == 0) continue;
    if (!tile->first) return smallest.items();
    if (first == nullptr || tile->first->n < first->n) first = tile->first.get();
  }
  if (first != nullptr) smallest.add(*first);
  return smallest.items();
}

}  // namespace everyn
