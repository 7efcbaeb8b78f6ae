#include "coverage/vote.hpp"

namespace everyn {
namespace {

std::vector<const Tile*> not_by(std::vector<const Tile*> runs, const HostSet& hosts) {
  std::erase_if(runs, [&](const Tile* run) { return run->hosts.overlaps(hosts); });
  return runs;
}

std::vector<const Tile*> not_among(std::vector<const Tile*> runs, Runs others) {
  std::erase_if(runs, [&](const Tile* run) { return std::ranges::count(others, run) > 0; });
  return runs;
}

}  // namespace

Vote::Vote(Runs runs, Runs objections, HostSet dropped)
    : block_(runs.front()->block), dropped_(std::move(dropped)), voters_(runs.begin(), runs.end()) {
  voters_.insert(voters_.end(), objections.begin(), objections.end());
  for (const Tile* run : runs) {
    auto side = std::ranges::find_if(sides_, [&](const Side& other) {
      return std::ranges::all_of(other.runs, [&](const Tile* t) { return t->agrees_with(*run); });
    });
    if (side == sides_.end()) side = sides_.emplace(side);
    side->runs.push_back(run);
    side->supporters.push_back(run);
  }
  Side against_all;
  for (const Tile* objection : objections) {
    bool fits = false;
    for (Side& side : sides_) {
      if (!side.runs.front()->tally.can_contain(objection->tally)) continue;
      side.supporters.push_back(objection);
      fits = true;
    }
    if (!fits) against_all.supporters.push_back(objection);
  }
  if (!against_all.supporters.empty()) sides_.push_back(std::move(against_all));
}

const Vote::Side* Vote::majority() const {
  const Side* winner = nullptr;
  std::size_t most = 1;
  for (const Side& side : sides_) {
    const std::size_t votes = independent_runs(not_by(side.supporters, dropped_));
    if (votes >= most) winner = votes > most ? &side : nullptr;
    most = std::max(most, votes);
  }
  return winner;
}

std::vector<const Tile*> Vote::losers() const {
  const Side* const winner = majority();
  return winner != nullptr ? not_among(voters_, winner->supporters) : std::vector<const Tile*>();
}

Vote::Outcome Vote::outcome(const HostSet& outvoted) const {
  if (const Side* const winner = majority()) return {true, winner->runs};
  const std::vector<const Tile*> remaining = not_by(voters_, outvoted);
  if (not_by(remaining, dropped_).empty()) return {true, {}};
  for (const Side& side : sides_) {
    const std::vector<const Tile*> rivals = not_among(remaining, side.supporters);
    // To drop a host is no evidence that its rival was right, so that takes a second run.
    const bool run_again =
        open_to_parties() && not_by(not_by(side.supporters, outvoted), dropped_).size() > 1;
    // A bad host may still have seen a real mismatch, so only a majority overrules one.
    const bool overrules_mismatch =
        std::ranges::any_of(not_among(voters_, side.supporters), [&](const Tile* rival) {
          return rival->tally.mismatches > 0 &&
                 (side.runs.empty() || side.runs.front()->tally.mismatches == 0);
        });
    if (overrules_mismatch) continue;
    if (rivals.empty() || (not_by(rivals, dropped_).empty() && run_again)) return {true, side.runs};
  }
  return {};
}

bool Vote::open_to_parties() const {
  const std::vector<const Tile*> by_dropped = not_among(voters_, not_by(voters_, dropped_));
  return !by_dropped.empty() && std::ranges::all_of(by_dropped, [](const Tile* run) {
    return run->tally.mismatches == 0;
  });
}

HostSet Vote::hosts() const {
  HostSet all;
  for (const Tile* voter : voters_) all.add(voter->hosts);
  return all;
}

HostSet outvoted_in(const std::vector<Vote>& votes) {
  std::vector<const Tile*> losers;
  for (const Vote& vote : votes) std::ranges::copy(vote.losers(), std::back_inserter(losers));
  HostSet alone;
  for (const Tile* loser : losers) {
    if (loser->hosts.size() == 1) alone.add(loser->hosts);
  }
  HostSet all = alone;
  for (const Tile* loser : not_by(losers, alone)) all.add(loser->hosts);
  return all;
}

}  // namespace everyn
