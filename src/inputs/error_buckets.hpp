// The histogram of errors. Ledgers hold counts by bucket, so the bounds must never change.
#pragma once

#include <limits>
#include <span>

#include "inputs/job.hpp"

namespace everyn {

/// Ascending. A bucket holds the errors above the bound before it, and up to its own.
inline std::span<const double> error_bounds(ErrorUnit unit) {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  static constexpr std::array<double, 11> kUlps{0.5, 1, 2, 4, 8, 16, 64, 256, 4096, 65536, kAny};
  static constexpr std::array<double, 12> kShares{1e-15, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5,
                                                  1e-4,  1e-3,  1e-2, 1e-1, 1,    kAny};
  if (unit == ErrorUnit::ulp) return kUlps;
  return kShares;
}

/// A plot of the errors has so many bars, each for an equal share of a range.
inline constexpr std::size_t kErrorBars = 280;

constexpr std::size_t bar_of(u64 n, Range range) {
  return static_cast<std::size_t>(Count{n - range.first} * kErrorBars / range.size());
}

}  // namespace everyn
