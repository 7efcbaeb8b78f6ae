#include "run/recheck.hpp"

#include <cmath>
#include <map>
#include <queue>
#include <set>
#include <tuple>

namespace everyn {
namespace {

// Takes work until it has a budget's worth.
class Choice {
 public:
  explicit Choice(Count budget) : budget_(budget) {}

  [[nodiscard]] bool full() const { return size_ >= budget_; }
  void take(Range indices) {
    ranges_.push_back(indices);
    size_ += indices.size();
  }
  std::vector<Range> ranges() && { return std::move(ranges_); }

 private:
  Count budget_;
  Count size_ = 0;
  std::vector<Range> ranges_;
};

// How much of each host's work has been run again.
using Attention = std::map<Host, double>;

void note_attention(Attention& attention, const Tile& tile) {
  for (const Host host : tile.hosts) {
    attention[host] +=
        static_cast<double>(tile.block.range().size()) / static_cast<double>(tile.hosts.size());
  }
}

// Each turn goes to the host that has had the least attention so far.
void take_evenly(std::vector<const Tile*> tiles, unsigned usual, Attention& attention,
                 Choice& choice) {
  // A tile of one host says who is at fault, so those come first. Then come those of the usual
  // size, and not a ragged end or the huge block of a version 1 ledger. The rest of the order is
  // scattered, so that a host that went wrong only for a while is found as well.

  std::ranges::sort(tiles, {}, [&](const Tile* tile) {
    const unsigned level = tile->block.level;
    return std::tuple(tile->hosts.size(), std::max(level, usual) - std::min(level, usual),
                      mix(tile->block.first));
  });
  std::map<Host, std::deque<const Tile*>> waiting;
  for (const Tile* tile : tiles) {
    for (const Host host : tile->hosts) waiting[host].push_back(tile);
  }
  using Turn = std::pair<double, Host>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (const auto& [host, own] : waiting) turns.emplace(attention[host], host);
  std::set<const Tile*> taken;
  while (!turns.empty() && !choice.full()) {
    const Host host = turns.top().second;
    turns.pop();
    std::deque<const Tile*>& own = waiting[host];
    while (!own.empty() && !taken.insert(own.front()).second) own.pop_front();
    if (own.empty()) continue;
    choice.take(own.front()->block.range());
    note_attention(attention, *own.front());
    turns.emplace(attention[host], host);
  }
}

}  // namespace

std::vector<Range> tile_by_tile(const RangeSet& indices, const Consensus& consensus) {
  std::vector<Range> pieces = indices.without(consensus.covered()).ranges();
  for (const CountedTile& counted : consensus.counted()) {
    const Range tile = counted.tile->block.range();
    if (!indices.overlaps(tile)) continue;
    const RangeSet part = RangeSet(tile).within(indices);
    std::ranges::copy(part.ranges(), std::back_inserter(pieces));
  }
  return pieces;
}

std::vector<Range> disputes_to_run(const Consensus& consensus, Range part, const HostSet& workers) {
  RangeSet taken;
  std::vector<Range> ranges;
  for (const Dispute& dispute : consensus.disputes()) {
    const bool helps = !dispute.barred.contains(workers);
    if (dispute.settled || !helps || !part.contains(dispute.indices.first) ||
        taken.overlaps(dispute.indices)) {
      continue;
    }
    taken.add(dispute.indices);
    ranges.push_back(dispute.indices);
  }
  return ranges;
}

std::vector<Range> choose_recheck(const Coverage& coverage, const Consensus& consensus, Range part,
                                  const HostSet& workers, double share) {
  const Count finished = coverage.covered().within(RangeSet(part)).count();
  // A tile that straddles the part's end makes it larger, so 100% has no budget at all.
  Choice choice(share < 1 ? static_cast<Count>(std::ceil(static_cast<double>(finished) * share))
                          : ~Count{0});
  for (const Range range : disputes_to_run(consensus, part, workers)) choice.take(range);

  RangeSet discounted = consensus.discounted();
  std::map<Block, HostSet> hosts_of;
  for (const Tile& tile : coverage.tiles()) {
    const Range range = tile.block.range();
    if (!part.contains(range.first)) continue;
    hosts_of[tile.block].add(tile.hosts);
    if (choice.full() || !discounted.overlaps(range)) continue;
    const RangeSet left = RangeSet(range).within(discounted);
    for (const Range piece : left.ranges()) choice.take(piece);
    discounted = discounted.without(left);
  }

  Attention attention;
  std::map<std::pair<std::size_t, bool>, std::vector<const Tile*>> rounds;
  for (const auto& [tile, runs] : consensus.counted()) {
    if (!part.contains(tile->block.first)) continue;
    const HostSet& hosts = hosts_of[tile->block];
    rounds[{runs, hosts.contains(workers)}].push_back(tile);
    if (runs > 1) note_attention(attention, *tile);
  }
  const unsigned level = level_for_tiles(finished);
  for (auto& [round, tiles] : rounds) take_evenly(std::move(tiles), level, attention, choice);
  return std::move(choice).ranges();
}

}  // namespace everyn
