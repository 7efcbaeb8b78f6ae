// Cuts a job into equal shares that separate machines can run with no word between them.
#pragma once

#include <string>
#include <string_view>

#include "base/range_set.hpp"

namespace everyn {

/// Share `number` of `count`, from 1. Shares are contiguous, ascending and differ by at most one
/// index; the first ones are the larger.
struct Shard {
  u64 number = 1;
  u64 count = 1;

  /// The span of `work` that holds this share of it. Nothing if the share is empty.
  [[nodiscard]] std::optional<Range> share_of(const RangeSet& work) const;
  friend bool operator==(Shard, Shard) = default;
};

/// Reads "I/N". Throws BadInput.
Shard parse_shard(std::string_view text);

/// The numbers of those of `count` shards of `whole` that hold part of `indices`.
RangeSet shards_holding(const RangeSet& indices, Range whole, u64 count);

/// "1,4-7", as `sbatch --array` takes it.
std::string array_text(const RangeSet& numbers);

}  // namespace everyn
