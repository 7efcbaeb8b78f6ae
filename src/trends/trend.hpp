// What a history shows: each benchmark's steps and drifts, and whether it is now slower than it
// once steadily was.
#pragma once

#include "benchmarks/comparison.hpp"
#include "trends/changes.hpp"
#include "trends/history.hpp"

namespace everyn::trends {

/// Two levels, or there is no change to look for.
inline constexpr std::size_t kFewestRuns = 2 * kShortestLevel;

/// From the worst to the least noteworthy.
enum class Course : std::uint8_t { failed, slower, inconclusive, steady, added, gone, ignored };

constexpr auto names_of(Course /*tag*/) {
  return std::to_array<std::string_view>(
      {"failed", "slower", "inconclusive", "steady", "new", "gone", "ignored"});
}

/// A benchmark's runs in one set-up.
struct Stretch {
  std::size_t set_up = 0;
  std::vector<Point> points{};
  Fit fit{};
};

struct Track {
  std::string name;
  std::vector<Stretch> stretches{};
  std::vector<Change> changes{};  ///< In the order of their runs.
  Course course = Course::inconclusive;
  std::optional<double> seconds{};  ///< Its present level.

  /// Against its best level. 0.05 is 5% more time.
  std::optional<double> slowdown{};
  std::optional<benchmarks::Interval> interval{};
  std::string note{};
};

struct Trend {
  RunHistory history;
  benchmarks::Rules rules;
  std::size_t since = 0;        ///< What came before this run is accepted.
  std::vector<Track> tracks{};  ///< The worst first.

  [[nodiscard]] std::size_t count(Course course) const;
  [[nodiscard]] ExitCode exit_code() const;
};

Trend find_trend(RunHistory history, const benchmarks::Rules& rules, std::size_t since = 0);

}  // namespace everyn::trends
