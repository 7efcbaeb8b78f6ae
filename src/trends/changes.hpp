// The steps and drifts that a fit shows, and how exactly it places them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "trends/levels.hpp"

namespace everyn::trends {

enum class ChangeKind : std::uint8_t { step, drift };

constexpr auto names_of(ChangeKind /*tag*/) {
  return std::to_array<std::string_view>({"step", "drift"});
}

struct Change {
  ChangeKind kind = ChangeKind::step;
  std::size_t run = 0;  ///< The first after it began.

  /// It lies after the one run, and is complete by the other.
  std::size_t last_before = 0;
  std::size_t first_after = 0;

  double size = 0;  ///< 0.05 is 5% more time.
  benchmarks::Interval interval{};
};

/// Moves a cut to where its two levels' lines cross, if that fits nearly as well. The start of a
/// drift then does not look like a step.
void join_at_bends(Fit& fit);

std::vector<Change> changes_in(const Fit& fit);

/// How the end of the last level lies against its start, where the fit has found no cut.
struct Ending {
  Estimate later_half{};                 ///< Against the earlier half.
  std::optional<Estimate> suspicious{};  ///< The clearest rise that noise would seldom give.
};

Ending ending_of(const Fit& fit);

}  // namespace everyn::trends
