#include "run/recheck.hpp"

#include <cmath>
#include <map>
#include <queue>
#include <tuple>

namespace everyn {
namespace {

// How much of each host's work has been run by another.
using Attention = std::map<Host, double>;

void note_attention(Attention& attention, const HostSet& hosts, Range indices) {
  for (const Host host : hosts) attention[host] += static_cast<double>(indices.size());
}

// Each turn goes to the host that has had the least attention so far.
void take_evenly(const Tiles& tiles, Attention& attention, Count budget, WorkList& work) {
  std::map<Host, Tiles> waiting;
  for (const Tile* tile : tiles) {
    for (const Host host : tile->hosts) waiting[host].push_back(tile);
  }
  using Turn = std::pair<double, Host>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (auto& [host, own] : waiting) {
    // The next tile is at the back. One of a fair size comes before a ragged end, or the huge block
    // of a version 1 ledger. The order is scattered, so as to find a host that went wrong only for
    // a while.
    const Count all = indices_of(own).count();
    const Count fair = std::max<Count>(2 * all / kTilesOfHost, 1);
    const Count ragged = all / own.size() / 2;
    std::ranges::sort(own, std::greater(), [&](const Tile* tile) {
      const Count size = tile->indices.size();
      return std::tuple(size > fair ? size : 0, tile->hosts.size(), size < ragged,
                        mix(tile->indices.first));
    });
    turns.emplace(attention[host], host);
  }
  while (!turns.empty() && work.size() < budget) {
    const Host host = turns.top().second;
    turns.pop();
    Tiles& own = waiting[host];
    while (!own.empty() && work.indices().contains(RangeSet(own.back()->indices))) own.pop_back();
    if (own.empty()) continue;
    work.add(own.back()->indices);
    note_attention(attention, own.back()->hosts, own.back()->indices);
    turns.emplace(attention[host], host);
  }
}

void take_discounted(const Coverage& coverage, const Consensus& consensus, Range part, Count budget,
                     WorkList& work) {
  for (const Tile& tile : coverage.tiles()) {
    if (part.contains(tile.indices.first) && work.size() < budget)
      work.add(RangeSet(tile.indices).within(consensus.discounted()));
  }
}

void take_counted(const Consensus& consensus, Range part, const HostSet& workers, Count budget,
                  WorkList& work) {
  Attention attention;
  std::map<std::pair<std::size_t, bool>, Tiles> rounds;
  TileCursor cursor(consensus.standing());
  for (const Tile* tile : consensus.counted()) {
    std::size_t runs = 0;
    HostSet hosts;
    for (const Tile* run : cursor.overlapping(tile->indices)) {
      if (!run->indices.contains(tile->indices)) continue;
      ++runs;
      hosts.add(run->hosts);
    }
    if (runs > 1 && hosts.size() > 1) note_attention(attention, hosts, tile->indices);
    if (part.contains(tile->indices.first))
      rounds[{runs, !workers.empty() && hosts.contains(workers)}].push_back(tile);
  }
  for (const auto& [round, tiles] : rounds) take_evenly(tiles, attention, budget, work);
}

void take_share(const Coverage& coverage, const Consensus& consensus, Range part,
                const HostSet& workers, Count budget, WorkList& work) {
  take_discounted(coverage, consensus, part, budget, work);
  if (work.size() < budget) take_counted(consensus, part, workers, budget, work);
}

// Each shard would round its share up to whole tiles. So all of them make the same choice for the
// whole job, and each spends what that choice gives to its part.
Count budget_of(const Coverage& coverage, const Consensus& consensus, Range part, double share) {
  if (share >= 1) return ~Count{0};
  const RangeSet finished = coverage.covered();
  const auto budget = static_cast<Count>(std::ceil(static_cast<double>(finished.count()) * share));
  if (RangeSet(part).contains(finished)) return budget;
  WorkList all;
  take_share(coverage, consensus, {0, kMaxU64}, {}, budget, all);
  Count own = 0;
  for (const Range range : all.ranges()) own += part.contains(range.first) ? range.size() : 0;
  return own;
}

}  // namespace

void WorkList::add(Range indices) { add(RangeSet(indices)); }

void WorkList::add(const RangeSet& indices) {
  const RangeSet fresh = indices.without(indices_);
  ranges_.insert(ranges_.end(), fresh.ranges().begin(), fresh.ranges().end());
  indices_.add(fresh);
  size_ += fresh.count();
}

WorkList disputes_to_run(const Consensus& consensus, Range part, const HostSet& workers) {
  WorkList work;
  for (const Dispute& dispute : consensus.disputes()) {
    if (!dispute.settled && !dispute.barred.contains(workers) &&
        part.contains(dispute.indices.first)) {
      work.add(dispute.indices);
    }
  }
  return work;
}

std::vector<const Witness*> unconfirmed_witnesses(const Consensus& consensus) {
  std::vector<const Witness*> found;
  for (const Witness& witness : consensus.witnesses()) {
    if (witness.mismatch != nullptr && !consensus.is_confirmed(witness)) found.push_back(&witness);
  }
  return found;
}

WorkList choose_recheck(const Coverage& coverage, const Consensus& consensus, Range part,
                        const HostSet& workers, double share) {
  WorkList work;
  for (const Witness* witness : unconfirmed_witnesses(consensus)) {
    const Vote& vote = witness->vote;
    if (part.contains(vote.indices) && !vote.barred().contains(workers)) work.add(vote.indices);
  }
  for (const WorkList disputes = disputes_to_run(consensus, part, workers);
       const Range range : disputes.ranges()) {
    work.add(range);
  }
  take_share(coverage, consensus, part, workers, budget_of(coverage, consensus, part, share), work);
  return work;
}

void note_replays(Coverage& coverage, const RangeSet& work) {
  std::vector<ListedMismatch> replayed;
  for (const Consensus consensus(coverage); const Witness& witness : consensus.witnesses()) {
    if (witness.mismatch == nullptr || !work.overlaps(witness.vote.indices)) continue;
    for (const Voter& voter : witness.seen())
      replayed.push_back({*witness.mismatch, witness.mismatch->index, voter.hosts, true});
  }
  for (ListedMismatch& listed : replayed) coverage.add(std::move(listed));
}

}  // namespace everyn
