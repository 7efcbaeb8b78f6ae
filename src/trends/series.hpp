// One benchmark's times over many runs, and what they show of its noise. Values are logarithms of
// times, so that a difference is a ratio.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace everyn::trends {

/// A change must last this many runs to be more than a blip.
inline constexpr std::size_t kShortestLevel = 3;

struct Point {
  std::size_t run = 0;  ///< Its place in the history.
  double value = 0;
};

/// Half the mean squared difference between values one run apart, and two runs apart. Steps barely
/// move these, so they show the noise before the steps are known.
struct Variogram {
  double near = 0;
  double far = 0;
};

struct Series {
  std::vector<Point> steady{};  ///< Without blips, and each drawn in towards its neighbours.
  std::vector<Point> blips{};
  std::size_t shortest_level = kShortestLevel;  ///< Longer where blips are so common as to line up.
  Variogram variogram{};
};

/// `points` are in order and not empty. They are one of `among` series that are searched.
Series set_blips_apart(const std::vector<Point>& points, std::size_t among);

/// How much of a run's noise carries over to the next, by all these series together.
double shared_correlation(std::span<const Series> all);

/// The mean of n runs deviates by this over the root of n, even if the noise is correlated.
double long_run_deviation(const Series& series, double shared_correlation);

}  // namespace everyn::trends
