#include "coverage/vote.hpp"

#include <ranges>

namespace everyn {
namespace {

// Tiles that follow each other from the start of the range to its end, or none.
Tiles chain_across(Range range, const Tiles& tiles) {
  std::map<Count, const Tile*> ending_before{{range.first, nullptr}};
  for (const Tile* tile : tiles) {
    if (ending_before.contains(tile->indices.first))
      ending_before.try_emplace(Count{tile->indices.last} + 1, tile);
  }
  const auto end = ending_before.find(Count{range.last} + 1);
  Tiles chain;
  for (const Tile* tile = end != ending_before.end() ? end->second : nullptr; tile != nullptr;
       tile = ending_before[tile->indices.first]) {
    chain.push_back(tile);
  }
  std::ranges::reverse(chain);
  return chain;
}

Voter voter_of(const Tile* tile) { return {tile->hosts, {tile}, tile->legs}; }

std::vector<Voters> sides_of(Voters voters) {
  std::vector<std::pair<Tile, Voter*>> results;
  for (Voter& voter : voters) {
    Tile sum = *voter.tiles.front();
    for (const Tile* tile : voter.tiles | std::views::drop(1)) sum.absorb(*tile);
    voter.legs = sum.legs;
    results.emplace_back(std::move(sum), &voter);
  }
  // A version 1 tile may know too little to tell two sides apart, and then it abstains.
  std::ranges::stable_sort(results, std::greater(), [](const auto& result) {
    return std::pair(result.first.tally.failing.known, result.first.first != nullptr);
  });
  std::vector<Voters> sides;
  std::vector<const Tile*> claims;
  for (const auto& [sum, voter] : results) {
    const auto agrees = [&own = sum](const Tile* claim) { return claim->agrees_with(own); };
    const auto side = std::ranges::find_if(claims, agrees);
    if (side == claims.end()) {
      claims.push_back(&sum);
      sides.push_back({std::move(*voter)});
    } else if (std::ranges::count_if(claims, agrees) == 1) {
      sides[static_cast<std::size_t>(side - claims.begin())].push_back(std::move(*voter));
    }
  }
  return sides;
}

Voters agreeing_with(const Tile& tile, const Tiles& tiles) {
  Voters side;
  const auto same_place = std::ranges::equal_range(tiles, tile.indices, starts_before,
                                                   [](const Tile* t) { return t->indices; });
  for (const Tile* other : same_place) {
    // One that does not know where its mismatches lie cannot vouch for that.
    const bool knows_as_much = other->tally.failing.known || !tile.tally.failing.known;
    if (knows_as_much && other->agrees_with(tile)) side.push_back(voter_of(other));
  }
  return side;
}

// A mismatch inside a clean tile is left to the vote on that mismatch.
bool contradicts(const Tile& part, const Tile& whole) {
  return (whole.tally.mismatches > 0 || part.tally.mismatches == 0) &&
         !whole.tally.can_contain(part.tally);
}

void add_votes(const Tiles& runs, const Tiles& parts, const HostSet& dropped,
               std::vector<Vote>& votes) {
  const Range range = runs.front()->indices;
  Voters voters =
      voters_among(parts, dropped, [&](const Tiles& some) { return chain_across(range, some); });
  std::ranges::transform(runs, std::back_inserter(voters), voter_of);
  HostSet barred;
  if (voters.size() > 1)
    barred = votes.emplace_back(Vote{range, sides_of(std::move(voters))}).barred();
  for (const Tile* run : runs) {
    for (const Tile* part : parts) {
      if (contradicts(*part, *run))
        votes.push_back({range, {agreeing_with(*run, runs), agreeing_with(*part, parts)}, barred});
    }
  }
}

}  // namespace

std::size_t votes_of(const Voters& side, const HostSet& dropped) {
  std::vector<const HostSet*> teams;
  for (const Voter& voter : side) {
    if (!voter.hosts.overlaps(dropped)) teams.push_back(&voter.hosts);
  }
  std::ranges::stable_sort(teams, {}, &HostSet::size);
  HostSet counted;
  std::size_t votes = 0;
  for (const HostSet* team : teams) {
    if (!team->independent_of(counted)) continue;
    counted.add(*team);
    ++votes;
  }
  return std::max<std::size_t>(votes, teams.empty() ? 0 : 1);
}

const Voters* Vote::winner(const HostSet& dropped) const {
  const Voters* best = nullptr;
  std::size_t most = 1;
  for (const Voters& side : sides) {
    const std::size_t votes = votes_of(side, dropped);
    if (votes >= most) best = votes > most ? &side : nullptr;
    most = std::max(most, votes);
  }
  return best;
}

HostSet Vote::hosts() const {
  HostSet all;
  for (const Voter& voter : sides | std::views::join) all.add(voter.hosts);
  return all;
}

HostSet Vote::barred() const {
  HostSet all = others;
  for (const Voter& voter : sides | std::views::join) {
    if (voter.hosts.size() == 1) all.add(voter.hosts);
  }
  return all;
}

std::vector<Vote> votes_on_tiles(const Tiles& tiles, const HostSet& dropped) {
  std::vector<Vote> votes;
  for (auto next = tiles.begin(); next != tiles.end();) {
    const Range range = (*next)->indices;
    Tiles runs;
    for (; next != tiles.end() && (*next)->indices == range; ++next) runs.push_back(*next);
    Tiles parts;
    for (auto part = next; part != tiles.end() && (*part)->indices.first <= range.last; ++part) {
      if (range.contains((*part)->indices)) parts.push_back(*part);
    }
    if (runs.size() + parts.size() > 1) add_votes(runs, parts, dropped, votes);
  }
  return votes;
}

}  // namespace everyn
