#include "ledger/join.hpp"

#include <map>
#include <set>

#include "text/text.hpp"

namespace everyn {
namespace {

using Piece = std::pair<Block, Tally>;

// A union alone would compare too little: it drops two halves that arrive after their whole. So
// this goes up a level at a time, comparing equal blocks and then merging siblings. Returns the
// blocks that had no sibling, which may still lie inside larger ones.
std::map<Block, Tally> cross_check(const std::vector<NamedLedger>& ledgers) {
  std::array<std::vector<Piece>, 65> levels;
  for (const auto& [name, ledger] : ledgers) {
    for (const auto& [block, tally] : ledger.coverage.blocks())
      levels[block.level].emplace_back(block, tally);
  }
  std::map<Block, Tally> unmerged;
  for (std::vector<Piece>& pieces : levels) {
    std::ranges::sort(pieces, {}, &Piece::first);
    pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
    if (const auto clash = std::ranges::adjacent_find(pieces, {}, &Piece::first);
        clash != pieces.end()) {
      throw Disagreement(clash->first.range());
    }
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      auto [block, tally] = pieces[i];
      if (i + 1 < pieces.size() && pieces[i + 1].first.parent() == block.parent()) {
        levels[block.level + 1].emplace_back(block.parent(), tally += pieces[++i].second);
      } else {
        unmerged.emplace(block, tally);
      }
    }
  }
  return unmerged;
}

// A block that ended inside a larger one, without the rest of it, was compared with nothing.
void forget_uncompared(Ledger& ledger, const std::set<Block>& swallowed,
                       const std::map<Block, Tally>& unmerged) {
  RangeSet uncompared;
  for (const auto& [block, tally] : ledger.coverage.blocks()) {
    Block top = block;
    while (!unmerged.contains(top)) top = top.parent();
    if (swallowed.contains(top)) uncompared.add(block.range());
  }
  for (Leg& leg : ledger.legs) leg.indices = leg.indices.without(uncompared);
}

Coverage join_coverage(std::vector<NamedLedger>& ledgers) {
  const auto unmerged = cross_check(ledgers);
  std::size_t listed = 0;
  for (const auto& [name, ledger] : ledgers)
    listed = std::max(listed, ledger.coverage.mismatches().capacity());

  std::vector<Piece> smallest_first(unmerged.begin(), unmerged.end());
  std::ranges::stable_sort(smallest_first, {},
                           [](const Piece& piece) { return piece.first.level; });
  Coverage coverage(listed);
  for (const auto& [block, tally] : smallest_first) coverage.add(block, tally);

  std::set<Block> swallowed;
  for (const auto& [block, tally] : unmerged) {
    if (!coverage.blocks().contains(block)) swallowed.insert(block);
  }
  for (auto& [name, ledger] : ledgers) {
    coverage.add(ledger.coverage.mismatches());
    if (!swallowed.empty()) forget_uncompared(ledger, swallowed, unmerged);
  }
  return coverage;
}

// One leg may come in several files, some older than others.
std::vector<Leg> join_legs(std::vector<NamedLedger>& ledgers) {
  std::map<std::string, Leg> by_id;
  for (auto& [name, ledger] : ledgers) {
    for (Leg& leg : ledger.legs) {
      const auto [entry, fresh] = by_id.try_emplace(leg.id, leg);
      if (fresh) continue;
      if (leg.seconds > entry->second.seconds) std::swap(leg, entry->second);
      entry->second.indices.add(leg.indices);
    }
  }
  std::vector<Leg> legs;
  for (auto& [id, leg] : by_id) legs.push_back(std::move(leg));

  // A leg within a folded one is taken to be part of it, so that its time counts once.
  std::ranges::stable_sort(legs, std::greater(), &Leg::runs);
  std::vector<Leg> kept;
  RangeSet folded;
  for (Leg& leg : legs) {
    if (!leg.indices.empty() && folded.contains(leg.indices)) continue;
    if (leg.runs > 1) folded.add(leg.indices);
    kept.push_back(std::move(leg));
  }
  std::ranges::stable_sort(kept, {},
                           [](const Leg& leg) -> const std::string& { return leg.origin.started; });
  return kept;
}

std::string witnesses_of(Range indices, const std::vector<NamedLedger>& ledgers) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> witnesses;
  for (const auto& [name, ledger] : ledgers) {
    if (!ledger.coverage.covered().overlaps(indices)) continue;
    std::set<std::string> hosts;
    for (const Leg& leg : ledger.legs) {
      if (leg.indices.overlaps(indices)) hosts.insert(quote(leg.origin.host));
    }
    witnesses.push_back(
        fmt::format("{} from host {}", quote(name), joined({hosts.begin(), hosts.end()}, " and ")));
  }
  if (witnesses.size() > kMostNamed) {
    witnesses.resize(kMostNamed);
    witnesses.emplace_back("and more");
  }
  return joined(witnesses, "; ");
}

}  // namespace

Ledger join_ledgers(std::vector<NamedLedger> ledgers) {
  Ledger whole{.job = ledgers.front().ledger.job};
  std::set<u64> cuts;
  for (const auto& [name, ledger] : ledgers) {
    if (const auto found = difference(ledger.job, whole.job)) {
      throw BadInput("{} and {} hold different jobs: the first has {}; name the ledgers of one job",
                     quote(name), quote(ledgers.front().name), *found);
    }
    if (ledger.shards != 0) cuts.insert(ledger.shards);
  }
  if (cuts.size() == 1) whole.shards = *cuts.begin();
  try {
    whole.coverage = join_coverage(ledgers);
  } catch (const Disagreement& clash) {
    throw RunError("{}: {}. Run that part again on a third machine", clash.what(),
                   witnesses_of(clash.indices(), ledgers));
  }
  whole.legs = join_legs(ledgers);
  return whole;
}

}  // namespace everyn
