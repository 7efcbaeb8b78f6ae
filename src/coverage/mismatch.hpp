// One N at which a claim fails, and a list that keeps the smallest of them in bounded memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "inputs/job.hpp"

namespace everyn {

enum class MismatchKind : std::uint8_t {
  wrong,
  hang,
  crash,
  output,
  exception,
  inconsistent,
  undefined
};

constexpr auto names_of(MismatchKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"wrong", "hang", "crash", "output", "exception", "inconsistent", "undefined"});
}

/// Something more that a claim can say of a failing N, such as the position that N stands for.
struct Annotation {
  std::string key;  ///< Its field in a JSON report.
  std::vector<std::string> values;
  bool is_list = false;  ///< Else there is exactly one value.
  std::string text;      ///< The same for people.

  friend bool operator==(const Annotation&, const Annotation&) = default;
};

struct Mismatch {
  u64 n = 0;
  std::optional<u64> expected{};  ///< The simulator's value; none if the simulator itself failed.
  std::optional<u64> actual{};
  MismatchKind kind = MismatchKind::wrong;
  std::string detail{};
  std::vector<Annotation> annotations{};

  /// Its place among the job's inputs. Versions 1 and 2 of the ledger know it only for a range.
  std::optional<u64> index{};

  /// Whether they say the same, wherever they were found.
  friend bool operator==(const Mismatch& a, const Mismatch& b) {
    return std::tie(a.n, a.expected, a.actual, a.kind, a.detail, a.annotations) ==
           std::tie(b.n, b.expected, b.actual, b.kind, b.detail, b.annotations);
  }
};

/// The annotation that stands in for N where inputs have no numbers.
inline constexpr std::string_view kArgumentsKey = "arguments";

/// A mismatch at an input that may have no N.
Mismatch placed_at(const Keys& input, Mismatch mismatch, const ClaimInfo& claim);

/// One sentence on a crash or a hang, which a report has even if the mismatch is too large to list.
std::string incident_text(const Mismatch& mismatch, const ClaimInfo& claim);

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

  /// Gives an index to those that have none yet.
  template <class IndexOf>
  void locate(IndexOf index_of) {
    for (Mismatch& mismatch : items_) {
      if (!mismatch.index) mismatch.index = index_of(mismatch.n);
    }
  }

  [[nodiscard]] bool full() const { return items_.size() >= capacity_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] const std::vector<Mismatch>& items() const { return items_; }

 private:
  std::size_t capacity_;
  std::vector<Mismatch> items_;
};

}  // namespace everyn
