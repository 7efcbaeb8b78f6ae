#include "model/coverage.hpp"

#include <bit>

namespace everyn {

Block Block::starting(Range range, unsigned max_level) {
  unsigned level = std::min(max_level, static_cast<unsigned>(std::countr_zero(range.first)));
  while (low_mask(level) > range.last - range.first) --level;
  return {range.first, level};
}

Disagreement::Disagreement(Range indices)
    : RunError("two results for indices {}..{} disagree", indices.first, indices.last),
      indices_(indices) {}

Coverage::Entry Coverage::holder_of(u64 index) const {
  auto entry = blocks_.upper_bound({index, 64});
  if (entry == blocks_.begin()) return blocks_.end();
  return (--entry)->first.range().contains(index) ? entry : blocks_.end();
}

void Coverage::add(Block block, Tally tally) {
  const Range range = block.range();
  if (const auto holder = holder_of(block.first);
      holder != blocks_.end() && holder->first.level >= block.level) {
    const bool agrees = holder->first == block ? holder->second == tally
                                               : holder->second.mismatches >= tally.mismatches;
    if (!agrees) throw Disagreement(range);
    return;
  }
  if (this->tally(range).mismatches > tally.mismatches) throw Disagreement(range);
  blocks_.erase(blocks_.lower_bound({range.first, 0}), blocks_.upper_bound({range.last, 64}));

  for (; block.level < 64; block = block.parent()) {
    const auto sibling = blocks_.find({block.first ^ (u64{1} << block.level), block.level});
    if (sibling == blocks_.end()) break;
    tally += sibling->second;
    blocks_.erase(sibling);
  }
  blocks_.emplace(block, tally);
}

void Coverage::add(const Coverage& other) {
  for (const auto& [block, tally] : other.blocks_) add(block, tally);
  add(other.mismatches_);
}

Range Coverage::widened(Range range) const {
  const auto low = holder_of(range.first);
  const auto high = holder_of(range.last);
  return {low == blocks_.end() ? range.first : low->first.first,
          high == blocks_.end() ? range.last : high->first.range().last};
}

Tally Coverage::tally(Range range) const {
  Tally sum;
  for (auto entry = blocks_.lower_bound({range.first, 0});
       entry != blocks_.end() && entry->first.range().last <= range.last; ++entry) {
    sum += entry->second;
  }
  return sum;
}

RangeSet Coverage::covered() const {
  RangeSet indices;
  for (const auto& [block, tally] : blocks_) indices.add(block.range());
  return indices;
}

}  // namespace everyn
