#include "coverage/consensus.hpp"

#include <ranges>

namespace everyn {
namespace {

// The tiles that cover most without overlap, and of such sets the one with most tiles, as it says
// most about where mismatches lie. This is weighted interval scheduling.
Tiles best_cover(Tiles tiles) {
  const auto overlap = [](const Tile* a, const Tile* b) {
    return a->indices.last >= b->indices.first;
  };
  if (std::ranges::adjacent_find(tiles, overlap) == tiles.end()) return tiles;
  using Worth = std::tuple<Count, std::size_t, std::size_t>;
  std::ranges::stable_sort(tiles, {}, [](const Tile* tile) { return tile->indices.last; });
  const auto ending_before = [&](const Tile& tile) {
    const auto is_before = [&](const Tile* t) { return t->indices.last < tile.indices.first; };
    return static_cast<std::size_t>(std::ranges::partition_point(tiles, is_before) - tiles.begin());
  };
  std::vector<Worth> best(1);  // of the first so many tiles
  for (const Tile* tile : tiles) {
    const auto [covered, count, informed] = best[ending_before(*tile)];
    const Worth with_it{covered + tile->indices.size(), count + 1,
                        informed + (tile->tally.failing.known ? 2U : 0U) + (tile->first ? 1U : 0U)};
    best.push_back(std::max(best.back(), with_it));
  }
  Tiles chosen;
  for (std::size_t end = tiles.size(); end > 0;) {
    end =
        best[end] == best[end - 1] ? end - 1 : ending_before(*chosen.emplace_back(tiles[end - 1]));
  }
  std::ranges::reverse(chosen);
  return chosen;
}

RangeSet overlaps_among(const Tiles& tiles) {
  std::vector<Range> ranges;
  for (const Tile* tile : tiles) {
    if (ranges.empty() || ranges.back() != tile->indices) ranges.push_back(tile->indices);
  }
  return RangeSet::overlaps_of(std::move(ranges));
}

}  // namespace

Consensus::Consensus(const Coverage& coverage)
    : coverage_(&coverage), distrusted_(coverage.dropped_hosts()) {
  const Tiles tiles = coverage.in_order();
  const std::vector<Vote> votes = votes_on_tiles(tiles, coverage.dropped_hosts());
  witnesses_ = witnesses_of(coverage, tiles);

  std::vector<Vote> contested;
  std::ranges::copy_if(votes, std::back_inserter(contested),
                       [](const Vote& vote) { return vote.sides.size() > 1; });
  const std::size_t on_tiles = contested.size();
  for (const Witness& witness : witnesses_) {
    if (!witness.denied().empty()) contested.push_back(witness.vote);
  }
  count_votes(contested);
  for (const Vote& vote : std::span(contested).first(on_tiles)) judge(vote);
  for (const Witness& witness : witnesses_) judge(witness);
  list_each_dispute_once();
  std::erase_if(witnesses_, [&](const Witness& witness) {
    return witness.vote.winner(coverage.dropped_hosts()) == &witness.denied();
  });
  note_agreement(votes);
  choose_counted(tiles);
}

bool Consensus::stands(const Tile& tile) const {
  return !tile.hosts.overlaps(distrusted_) && !lost_.contains(&tile);
}

Voters Consensus::standing_part(Voters side) const {
  std::erase_if(side, [&](const Voter& voter) {
    return !std::ranges::all_of(voter.tiles, [&](const Tile* tile) { return stands(*tile); });
  });
  return side;
}

void Consensus::count_votes(const std::vector<Vote>& votes) {
  std::vector<HostSet> teams;
  for (const Vote& vote : votes) {
    const Voters* const winner = vote.winner(coverage_->dropped_hosts());
    for (const Voters& side : vote.sides) {
      if (winner == nullptr || winner == &side) continue;
      for (const Voter& loser : side) {
        if (loser.is_joint()) continue;
        if (loser.hosts.size() > 1) {
          lost_.insert(loser.tiles.begin(), loser.tiles.end());
          teams.push_back(loser.hosts);
          lost_votes_.add(vote.indices);
        } else if (!outvoted_.contains(loser.hosts)) {
          outvoted_.add(loser.hosts);
          lost_votes_.add(vote.indices);
        }
      }
    }
  }
  distrusted_.add(outvoted_);
  for (const HostSet& team : teams) {
    if (!team.overlaps(distrusted_)) suspects_.add(team);
  }
}

// Without a majority, a vote is also settled once only one side still stands.
void Consensus::judge(const Vote& vote) {
  const HostSet& dropped = coverage_->dropped_hosts();
  std::vector<Voters> left;
  bool only_dropped = false;  // whether a side is gone for no other reason
  bool dropped_saw_mismatch = false;
  for (const Voters& side : vote.sides) {
    if (Voters standing = standing_part(side); !standing.empty()) {
      left.push_back(std::move(standing));
      continue;
    }
    for (const Voter& voter : side) {
      if (!voter.hosts.overlaps(dropped) || voter.hosts.overlaps(outvoted_)) continue;
      only_dropped = true;
      for (const Tile* tile : voter.tiles) dropped_saw_mismatch |= tile->tally.mismatches > 0;
    }
  }
  // To drop a host is no evidence that its rival was right, so that takes a second run, by anyone.
  const bool needs_second_run = left.size() == 1 && only_dropped && left.front().size() == 1;
  note_dispute(vote, left.size() <= 1 && !needs_second_run,
               needs_second_run && !dropped_saw_mismatch ? HostSet() : vote.barred());
}

// Whoever saw it, only a majority lets results that deny it count.
void Consensus::judge(const Witness& witness) {
  const Vote& vote = witness.vote;
  Tiles denying = witness.denying;
  std::erase_if(denying, [&](const Tile* tile) { return !stands(*tile); });
  const bool is_denied = indices_of(denying).contains(RangeSet(vote.indices));
  if (!is_denied && witness.denied().empty()) return;
  note_dispute(vote, !is_denied || vote.winner(coverage_->dropped_hosts()) == &witness.denied(),
               vote.barred());
}

void Consensus::note_dispute(const Vote& vote, bool settled, HostSet barred) {
  const HostSet hosts = vote.hosts();
  disputes_.push_back({vote.indices, hosts, settled ? hosts.within(distrusted_) : HostSet(),
                       settled, std::move(barred)});
  if (!settled) open_.add(vote.indices);
}

// A dispute about a mismatch often lies within one about its tile, between the same hosts.
void Consensus::list_each_dispute_once() {
  std::ranges::stable_sort(disputes_, starts_before, &Dispute::indices);
  const std::vector<Dispute> all = std::exchange(disputes_, {});
  std::vector<const Dispute*> around;
  for (const Dispute& dispute : all) {
    std::erase_if(around, [&](const Dispute* d) { return !d->indices.contains(dispute.indices); });
    const auto says_the_same = [&](const Dispute* outer) {
      return outer->settled == dispute.settled && outer->hosts.contains(dispute.hosts) &&
             (outer->settled || dispute.barred.contains(outer->barred));
    };
    if (std::ranges::any_of(around, says_the_same)) continue;
    around.push_back(&dispute);
    disputes_.push_back(dispute);
  }
}

void Consensus::note_agreement(const std::vector<Vote>& votes) {
  std::vector<Range> twice;
  std::vector<Range> by_two_hosts;
  for (const Vote& vote : votes) {
    Voters all;
    for (const Voters& side : vote.sides) {
      const Voters standing = standing_part(side);
      all.insert(all.end(), side.begin(), side.end());
      // A side that contradicts a part of a tile speaks for that part alone.
      if (standing.empty() || indices_of(standing.front().tiles).count() < vote.indices.size())
        continue;
      const auto is_another_run = [&](const Voter& v) { return v.legs != standing.front().legs; };
      if (std::ranges::any_of(standing, is_another_run)) twice.push_back(vote.indices);
      if (votes_of(standing) > 1) by_two_hosts.push_back(vote.indices);
    }
    if (votes_of(all, coverage_->dropped_hosts()) > 1) compared_.add(vote.hosts());
  }
  cross_checked_ = RangeSet::of(std::move(by_two_hosts));
  double_checked_ = RangeSet::of(std::move(twice));
  double_checked_.add(cross_checked_);
}

void Consensus::choose_counted(const Tiles& tiles) {
  Tiles fallen;
  for (const Tile* tile : tiles) {
    const bool counts =
        stands(*tile) && !open_.overlaps(tile->indices) &&
        (!tile->hosts.overlaps(suspects_) || cross_checked_.contains(RangeSet(tile->indices)));
    (counts ? standing_ : fallen).push_back(tile);
  }
  counted_ = best_cover(standing_);
  covered_ = indices_of(counted_);
  double_checked_.add(coverage_->double_checked_before().without(indices_of(fallen)));
  double_checked_ = double_checked_.within(covered_);
  cross_checked_ = cross_checked_.within(covered_);
  RangeSet replayed;
  for (const Witness& witness : witnesses_) {
    if (witness.mismatch != nullptr) replayed.add(witness.vote.indices);
  }
  uncompared_ = overlaps_among(standing_).without(double_checked_).without(replayed);
  discounted_ = indices_of(fallen).without(covered_);
  std::erase_if(fallen,
                [&](const Tile* tile) { return !stands(*tile) || !open_.overlaps(tile->indices); });
  in_open_dispute_ = indices_of(fallen).without(covered_);
  in_open_dispute_.add(open_);
  discounted_ = discounted_.without(in_open_dispute_);
}

bool Consensus::is_confirmed(const Witness& witness) const {
  return votes_of(witness.seen(), distrusted_) > 1;
}

const Tile* Consensus::tile_at(u64 index) const {
  const auto next = std::ranges::partition_point(
      counted_, [&](const Tile* tile) { return tile->indices.last < index; });
  return next != counted_.end() && (*next)->indices.first <= index ? *next : nullptr;
}

Range Consensus::widened(Range range) const {
  const Tile* const low = tile_at(range.first);
  const Tile* const high = tile_at(range.last);
  return {low != nullptr ? low->indices.first : range.first,
          high != nullptr ? high->indices.last : range.last};
}

Tally Consensus::tally(Range range) const {
  Tally sum;
  for (const Tile* tile : counted_) {
    if (range.contains(tile->indices)) sum += tile->tally;
  }
  return sum;
}

std::vector<Mismatch> Consensus::mismatches(Range range) const {
  MismatchList smallest(coverage_->list_capacity());
  for (const ListedMismatch& listed : coverage_->listed()) {
    if (listed.hosts.overlaps(distrusted_)) continue;
    if (listed.near) {
      const Tile* const tile = range.contains(*listed.near) ? tile_at(*listed.near) : nullptr;
      if (tile == nullptr || !tile->tally.has_room_for(listed.mismatch.n)) continue;
    }
    smallest.add(listed.mismatch);
  }
  // The list is the whole job's, and may have had no room for a part's own smallest mismatch.
  const Mismatch* first = nullptr;
  for (const Tile* tile : counted_) {
    if (!range.contains(tile->indices) || tile->tally.mismatches == 0) continue;
    if (!tile->first) return smallest.items();
    if (first == nullptr || tile->first->n < first->n) first = tile->first.get();
  }
  if (first != nullptr) smallest.add(*first);
  return smallest.items();
}

}  // namespace everyn
