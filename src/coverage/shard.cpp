#include "coverage/shard.hpp"

#include "base/errors.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {

std::optional<Range> Shard::share_of(const RangeSet& work) const {
  const Count total = work.count();
  const auto before = [&](u64 shards) {
    return total / count * shards + std::min<Count>(shards, total % count);
  };
  if (before(number) == before(number - 1)) return std::nullopt;
  return Range{work.at(before(number - 1)), work.at(before(number) - 1)};
}

Shard parse_shard(std::string_view text) {
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw BadInput("--shard {}: write I/N, such as 3/16", quote(text));
  const std::string context = fmt::format("--shard {}:", quote(text));
  const u64 count = parse_number(parts[1], context + " the number of shards", {1, kMaxU64});
  return {parse_number(parts[0], context + " shard", {1, count}), count};
}

RangeSet shards_holding(const RangeSet& indices, Range whole, u64 count) {
  const Count small = whole.size() / count;
  const Count larger = whole.size() % count;
  const auto holder = [&](u64 index) {
    const Count offset = index - whole.first;
    const Count before =
        offset < larger * (small + 1) ? offset / (small + 1) : (offset - larger) / small;
    return static_cast<u64>(before) + 1;
  };
  RangeSet numbers;
  for (const Range range : indices.ranges())
    numbers.add(Range{holder(range.first), holder(range.last)});
  return numbers;
}

std::string array_text(const RangeSet& numbers) {
  std::vector<std::string> parts;
  for (const Range r : numbers.ranges()) {
    parts.push_back(r.first == r.last ? std::to_string(r.first)
                                      : fmt::format("{}-{}", r.first, r.last));
  }
  return joined(parts, ",");
}

}  // namespace everyn
