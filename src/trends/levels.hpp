// Cuts a series into levels, each flat or sloping, so that their squared errors plus a penalty for
// each cut and each slope are least. This is optimal partitioning with Killick's pruning (PELT).
#pragma once

#include <optional>

#include "benchmarks/statistics.hpp"
#include "trends/series.hpp"

namespace everyn::trends {

struct Estimate {
  double size = 0;
  double variance = 0;

  friend Estimate operator+(Estimate a, Estimate b) {
    return {a.size + b.size, a.variance + b.variance};
  }
  friend Estimate operator-(Estimate a, Estimate b) {
    return {a.size - b.size, a.variance + b.variance};
  }
};

struct Level {
  std::size_t first = 0;  ///< Runs.
  std::size_t last = 0;
  double middle = 0;  ///< The mean of its runs' places.
  Estimate mean{};
  Estimate slope{};  ///< For each run. It is zero if the level is flat.

  [[nodiscard]] bool drifts() const { return slope.size != 0; }
  [[nodiscard]] Estimate over(double runs) const {
    return {slope.size * runs, slope.variance * runs * runs};
  }
  [[nodiscard]] Estimate at(std::size_t run) const {
    return mean + over(static_cast<double>(run) - middle);
  }
};

struct Fit {
  Series series;
  std::vector<Level> levels;  ///< In order. There is at least one.
  benchmarks::Deviation noise;
  double significant = 0;  ///< How many standard errors noise is not expected to reach anywhere.

  /// With 95% confidence.
  [[nodiscard]] benchmarks::Interval interval(Estimate estimate) const;

  /// From a run of one level to a run of the same or a later one.
  [[nodiscard]] static Estimate rise(const Level& from, std::size_t from_run, const Level& to,
                                     std::size_t to_run);
};

/// The chance that noise alone gives a cut or a slope in any of `among` such series is below 5%.
Fit fit_levels(Series series, double shared_correlation, std::size_t among);

}  // namespace everyn::trends
