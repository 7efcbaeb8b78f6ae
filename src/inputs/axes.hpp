// How N stands for typed arguments. Each value of a type has a key, and keys ascend as the values
// do, so -1.0 to 1.0 is one range and the smallest N is the smallest input. With one argument, N is
// its key. With several, N counts their combinations in dictionary order. Ledgers hold N, so this
// map must never change.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace everyn {

/// How to show 64 stored bits.
enum class ValueFormat : std::uint8_t { number, signed_number, float16, float32, float64 };

constexpr auto names_of(ValueFormat /*tag*/) {
  return std::to_array<std::string_view>({"unsigned", "signed", "float16", "float32", "float64"});
}

constexpr bool is_float(ValueFormat format) { return format >= ValueFormat::float16; }

/// For the formats of floats only.
constexpr unsigned float_width(ValueFormat format) {
  return 16U << (static_cast<unsigned>(format) - static_cast<unsigned>(ValueFormat::float16));
}

/// The values of one argument.
struct Axis {
  ValueFormat format = ValueFormat::number;
  unsigned bits = 64;
  Range keys{};

  [[nodiscard]] constexpr u64 top_bit() const { return u64{1} << (bits - 1); }

  /// Negative NaNs come first and positive ones last, and -0 is just before +0.
  [[nodiscard]] constexpr u64 key_of(u64 value_bits) const {
    if (format == ValueFormat::number) return value_bits;
    const bool backwards = is_float(format) && (value_bits & top_bit()) != 0;
    return (backwards ? ~value_bits : value_bits ^ top_bit()) & low_mask(bits);
  }

  /// Whether the bits count down as the keys count up, as they do for negative floats.
  [[nodiscard]] constexpr bool runs_backwards(u64 key) const {
    return is_float(format) && key < top_bit();
  }

  /// A signed integer is extended to 64 bits.
  [[nodiscard]] constexpr u64 bits_at(u64 key) const {
    if (format == ValueFormat::number) return key;
    return runs_backwards(key) ? low_mask(bits) - key : key - top_bit();
  }

  /// The keys of a range, widened so that it has both zeros if it has one.
  [[nodiscard]] constexpr Range with_both_zeros(Range range) const {
    if (!is_float(format)) return range;
    return {range.first == top_bit() ? range.first - 1 : range.first,
            range.last == top_bit() - 1 ? range.last + 1 : range.last};
  }

  friend constexpr bool operator==(const Axis&, const Axis&) = default;
};

inline constexpr std::size_t kMaxAxes = 8;

/// Empty for a claim on plain N.
using Axes = std::vector<Axis>;

/// One key for each axis.
using Keys = std::array<u64, kMaxAxes>;

/// The N that the axes span. Nothing if they have more than 2^64 combinations.
std::optional<Range> domain_of(const Axes& axes);

Keys keys_at(const Axes& axes, u64 n);

/// Each key must lie on its axis.
u64 n_at(const Axes& axes, const Keys& keys);

/// Visits the parts of a range in which only the last argument changes, and its bits run one way.
/// `visit` gets the keys of the part's first N, and its size.
template <class Visit>
void for_each_row(const Axes& axes, Range values, Visit visit) {
  const Axis& inner = axes.back();
  Keys keys = keys_at(axes, values.first);
  u64& key = keys[axes.size() - 1];
  for (u64 after_first = values.last - values.first;;) {
    const u64 end = inner.runs_backwards(key) ? std::min(inner.keys.last, inner.top_bit() - 1)
                                              : inner.keys.last;
    const u64 more = std::min(after_first, end - key);
    visit(keys, more + 1);
    if (more == after_first) return;
    after_first -= more + 1;
    key += more;
    std::size_t place = axes.size() - 1;
    for (; keys[place] == axes[place].keys.last; --place) keys[place] = axes[place].keys.first;
    ++keys[place];
  }
}

}  // namespace everyn
