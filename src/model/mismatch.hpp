#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace everyn {

enum class MismatchKind : std::uint8_t { wrong, hang, crash, output, exception, inconsistent };

constexpr auto names_of(MismatchKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"wrong", "hang", "crash", "output", "exception", "inconsistent"});
}

struct Mismatch {
  u64 n = 0;
  std::optional<u64> expected{};  ///< The simulator's value; none if the simulator itself failed.
  std::optional<u64> actual{};
  MismatchKind kind = MismatchKind::wrong;
  std::string detail{};
  std::vector<u64> position{};  ///< The heaps, in a game that has several.
  std::optional<u64> solved{};  ///< The true value, where `expected` rests on a formula.

  friend bool operator==(const Mismatch&, const Mismatch&) = default;
};

inline constexpr std::size_t kDefaultListed = 20;
inline constexpr std::size_t kMaxListed = 100'000;

/// The mismatches with the smallest distinct N, ascending, in bounded memory.
class MismatchList {
 public:
  explicit MismatchList(std::size_t capacity) : capacity_(capacity) {}

  /// False if a mismatch at N would be dropped, so that the caller need not describe it.
  [[nodiscard]] bool wants(u64 n) const {
    return !full() || (!items_.empty() && n < items_.back().n);
  }

  void add(Mismatch mismatch);

  /// A full list may have dropped mismatches, so the union cannot be longer than it.
  void add(const MismatchList& other);

  [[nodiscard]] bool full() const { return items_.size() >= capacity_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] const std::vector<Mismatch>& items() const { return items_; }

 private:
  std::size_t capacity_;
  std::vector<Mismatch> items_;
};

}  // namespace everyn
