// Which batch a batched function gets each N in. It follows from N alone, so a result that depends
// on the batch is still the same for any threads, shards or resume, and a mismatch can be replayed.
//
// Most batches are runs of neighbouring N. Neighbours have nearly equal results, though, so two
// swapped lanes could pass within a tolerance. Therefore some N get a batch to themselves, which is
// filled up with inputs from all over the domain.
#pragma once

#include <cstddef>

#include "base/types.hpp"

namespace everyn {

struct Batch {
  static constexpr std::size_t kMostLength = 1024;
  static constexpr std::size_t kAlignment = 64;

  Range own;  ///< The N that take their results from this batch.
  std::size_t first_place = 0;
  std::size_t length = 1;
  u64 seed = 0;

  /// A tiny domain has too few N to meet every length and place, so each is tried in several
  /// batches.
  static unsigned layouts_for(Range domain);

  static Batch holding(u64 n, Range domain, unsigned layout = 0);

  [[nodiscard]] bool is_run() const { return own.size() == length; }

  /// What each byte of the output holds before the call. It varies, so that it is not always some
  /// right result, and differs between the two functions, so that they cannot agree on a result
  /// that neither wrote. As a float it is huge, so that adding to it shows.
  [[nodiscard]] std::byte unwritten(bool for_reference) const {
    return static_cast<std::byte>((seed >> 40U & 0x87U) ^ (for_reference ? 0xF1U : 0x70U));
  }

  /// The N at a place.
  [[nodiscard]] u64 member(std::size_t place, Range domain) const;

  /// How many bytes past a multiple of kAlignment the arrays start, for elements of this size.
  [[nodiscard]] std::size_t input_offset(std::size_t element) const;
  [[nodiscard]] std::size_t output_offset(std::size_t element) const;
};

}  // namespace everyn
