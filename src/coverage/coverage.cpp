#include "coverage/coverage.hpp"

#include <map>
#include <tuple>

#include "base/contract.hpp"
#include "coverage/consensus.hpp"
#include "coverage/consolidation.hpp"

namespace everyn {

void Coverage::add(Block block, Tally tally, const MismatchList& listed) {
  Tile tile{.indices = block.range(), .tally = std::move(tally)};
  const std::vector<Mismatch>& found = listed.items();
  ensure(found.size() <= tile.tally.mismatches && tile.tally.mismatches <= block.range().size(),
         "a block counts each mismatch that it lists, and no more than it has values");
  if (tile.tally.mismatches > 0) {
    ensure(!found.empty() && found.front().n == tile.tally.failing.smallest,
           "a block's smallest mismatch is listed");
    tile.first = std::make_shared<Mismatch>(found.front());
  }
  add(std::move(tile));
  for (const Mismatch& mismatch : found)
    add(ListedMismatch{mismatch, mismatch.index.value_or(block.first)});
}

void Coverage::add(ListedMismatch listed) {
  listed_.push_back(std::move(listed));
  if (listed_.size() > 2 * listed_after_trim_ + 64) trim_list();
}

void Coverage::trim_list() {
  listed_ = listed();
  listed_after_trim_ = listed_.size();
}

void Coverage::add(Coverage other) {
  // A full list may have dropped mismatches, so the union cannot be longer than it.
  if (other.capacity_ != capacity_) {
    widen_list(other.capacity_);
    if (other.list_is_full()) capacity_ = std::min(capacity_, other.capacity_);
  }
  for (ListedMismatch& listed : other.listed_) add(std::move(listed));
  for (Tile& tile : other.tiles_) add(std::move(tile));
  note_dropped(other.dropped_hosts_, other.kept_disputes_);
  note_double_checked(other.double_checked_before_);
}

void Coverage::credit_to(Host host, std::string_view leg_id) {
  const LegChecksum for_one = LegChecksum::of(leg_id);
  for (Tile& tile : tiles_) {
    tile.hosts = HostSet(host);
    tile.legs = for_one.times(tile.indices.size());
  }
  for (ListedMismatch& listed : listed_) listed.hosts = HostSet(host);
}

void Coverage::consolidate(unsigned level, const RangeSet& run_twice) {
  std::vector<Range> dropped;
  std::erase_if(tiles_, [&](const Tile& tile) {
    if (!tile.hosts.overlaps(dropped_hosts_)) return false;
    dropped.push_back(tile.indices);
    return tile.tally.mismatches == 0 && !kept_disputes_.overlaps(tile.indices);
  });
  // To have agreed with a dropped host is no check.
  double_checked_before_ = double_checked_before_.without(RangeSet::of(std::move(dropped)));
  trim_list();
  sort_without_copies(tiles_);
  if (!may_shrink(tiles_)) return;
  RangeSet disputed;
  for (const Consensus consensus(*this); const Dispute& dispute : consensus.disputes())
    disputed.add(dispute.indices);
  shrink(tiles_, level, run_twice, disputed);
}

void Coverage::keep_only(const RangeSet& indices) {
  std::erase_if(tiles_, [&](const Tile& tile) { return !indices.overlaps(tile.indices); });
  const RangeSet kept = covered();
  std::erase_if(listed_, [&](const ListedMismatch& listed) {
    return listed.near && !kept.contains(*listed.near);
  });
  double_checked_before_ = double_checked_before_.within(kept);
}

void Coverage::drop_host(Host host) {
  if (dropped_hosts_.contains(host)) return;
  RangeSet kept;
  for (const Consensus consensus(*this); const Dispute& dispute : consensus.disputes()) {
    if (dispute.hosts.contains(host)) kept.add(dispute.indices);
  }
  note_dropped(HostSet(host), kept);
}

void Coverage::note_dropped(const HostSet& hosts, const RangeSet& kept_disputes) {
  dropped_hosts_.add(hosts);
  kept_disputes_.add(kept_disputes);
}

void Coverage::widen_list(std::size_t listed) {
  if (listed > capacity_ && !list_is_full()) capacity_ = listed;
}

Tiles Coverage::in_order() const {
  Tiles tiles;
  for (const Tile& tile : tiles_) tiles.push_back(&tile);
  if (!std::ranges::is_sorted(tiles_, in_tile_order)) sort_tiles(tiles);
  return tiles;
}

Cuts Coverage::cuts() const {
  std::vector<Range> ranges;
  for (const Tile& tile : tiles_) ranges.push_back(tile.indices);
  return Cuts(ranges);
}

Tally Coverage::sum() const {
  Tally sum;
  for (const Tile& tile : tiles_) sum += tile.tally;
  return sum;
}

std::vector<ListedMismatch> Coverage::listed() const {
  std::vector<const ListedMismatch*> ascending;
  for (const ListedMismatch& entry : listed_) ascending.push_back(&entry);
  const auto key = [](const ListedMismatch* entry) {
    return std::tie(entry->mismatch.n, entry->hosts);
  };
  std::ranges::stable_partition(ascending, &ListedMismatch::replayed);
  std::ranges::stable_sort(ascending, {}, key);
  ascending.erase(std::ranges::unique(ascending, {}, key).begin(), ascending.end());

  std::vector<ListedMismatch> kept;
  std::map<HostSet, std::size_t> kept_of;
  std::size_t most_of_one = 0;
  std::size_t distinct = 0;
  bool is_enough = false;
  for (const ListedMismatch* entry : ascending) {
    const bool new_n = kept.empty() || kept.back().mismatch.n != entry->mismatch.n;
    std::size_t& count = kept_of[entry->hosts];
    is_enough |= new_n && distinct - most_of_one >= capacity_;
    if (is_enough || count == capacity_) {
      if (entry->replayed) kept.push_back(*entry);
      continue;
    }
    most_of_one = std::max(most_of_one, ++count);
    distinct += new_n ? 1 : 0;
    kept.push_back(*entry);
  }
  return kept;
}

bool Coverage::list_is_full() const {
  if (listed_.size() < capacity_) return false;
  std::vector<u64> values;
  for (const ListedMismatch& entry : listed_) values.push_back(entry.mismatch.n);
  std::ranges::sort(values);
  return values.size() - std::ranges::unique(values).size() >= capacity_;
}

}  // namespace everyn
