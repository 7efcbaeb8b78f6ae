// What is kept of the values that were checked. Everything here adds up in any order, so a result
// does not depend on threads, shards or interruptions, and two runs can be compared exactly.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/mix.hpp"
#include "inputs/axes.hpp"
#include "inputs/block.hpp"

namespace everyn {

/// The sum of (value + 1) * mix(N >> 16), modulo 2^64-1. With that modulus the round sums of
/// whole pages lose no bits, and the + 1 makes zeros count.
class Digest {
 public:
  constexpr Digest() = default;
  constexpr explicit Digest(u64 value) : value_(value) {}

  /// For `count` values of N's page whose simulated values add up to `sum`.
  static constexpr Digest of(u64 n, Count count, u128 sum) {
    return repeated(mix(n >> kPageBits), sum + count);
  }

  /// `term`, added up `times` times.
  static constexpr Digest repeated(u64 term, u128 times) {
    return Digest(reduce(u128{reduce(times)} * term));
  }

  constexpr Digest& operator+=(Digest other) {
    value_ = reduce(u128{value_} + other.value_);
    return *this;
  }

  [[nodiscard]] constexpr u64 value() const { return value_; }
  friend constexpr auto operator<=>(Digest, Digest) = default;

 private:
  static constexpr u64 reduce(u128 wide) {
    const u128 folded = (wide >> 64U) + static_cast<u64>(wide);
    const u64 rest = static_cast<u64>(folded) + static_cast<u64>(folded >> 64U);
    return rest == kMaxU64 ? 0 : rest;
  }

  u64 value_ = 0;
};

/// Where the mismatches are. Two runs that fail at different N differ here, even if they fail
/// equally often.
struct FailingValues {
  u64 smallest = kMaxU64;
  u64 largest = 0;
  u64 checksum = 0;
  bool known = true;  ///< A version 1 ledger did not keep this.

  constexpr void add(u64 n) {
    smallest = std::min(smallest, n);
    largest = std::max(largest, n);
    const u64 scrambled = (n + 1) * kGolden;
    checksum += scrambled ^ scrambled >> 32U;
  }

  friend constexpr bool operator==(const FailingValues&, const FailingValues&) = default;
};

/// One of the largest errors, and its N.
struct Maximum {
  double value = 0;
  u64 n = 0;

  friend constexpr bool operator==(const Maximum&, const Maximum&) = default;
};

/// The same for an input that need have no N.
struct Peak {
  double value = 0;
  Keys input{};

  friend constexpr bool operator==(const Peak&, const Peak&) = default;
};

/// Larger errors come first, and of equal ones that of the smaller input.
constexpr bool is_worse(const Maximum& a, const Maximum& b) {
  return a.value != b.value ? a.value > b.value : a.n < b.n;
}
constexpr bool is_worse(const Peak& a, const Peak& b) {
  return a.value != b.value ? a.value > b.value : a.input < b.input;
}

inline constexpr std::size_t kWorstKept = 10;

/// Keeps a list in that order, without repeats, and no longer than `most`.
template <class Error>
void keep_if_worst(std::vector<Error>& worst, const Error& error, std::size_t most = kWorstKept) {
  if (worst.size() >= most && !is_worse(error, worst.back())) return;
  const auto place =
      std::ranges::find_if_not(worst, [&](const Error& e) { return is_worse(e, error); });
  if (place == worst.end() || *place != error) worst.insert(place, error);
  if (worst.size() > most) worst.pop_back();
}

inline constexpr std::size_t kMaxTotals = 4;
inline constexpr std::size_t kMaxBuckets = 64;

struct Tally {
  Count mismatches = 0;
  std::array<u128, kMaxTotals> totals{};  ///< In the order of ClaimInfo::totals.
  Digest digest{};
  FailingValues failing{};

  // For a claim with a tolerance.
  std::vector<Maximum> worst{};
  std::vector<Count> histogram{};  ///< In the order of error_bounds(), to the last used.
  Digest candidate_digest{};
  bool has_only_maximum = false;  ///< Older ledgers kept one error and no candidate's digest.

  void count_mismatch(u64 n) {
    ++mismatches;
    failing.add(n);
  }

  /// The value must not be NaN, which has no order.
  void offer_maximum(Maximum offered);
  void count_in_bucket(std::size_t bucket, Count times = 1);

  Tally& operator+=(const Tally& other);
  friend bool operator==(const Tally&, const Tally&) = default;

  /// Whether both can be the right result for the same block.
  [[nodiscard]] bool agrees_with(const Tally& other) const;

  /// False if N cannot be among its mismatches.
  [[nodiscard]] bool has_room_for(u64 n) const;

  /// Whether `part` can be the right result for a part of this block. Sums hide most differences,
  /// so this catches only the plain ones, such as a mismatch inside a clean block.
  [[nodiscard]] bool can_contain(const Tally& part) const;
};

}  // namespace everyn
