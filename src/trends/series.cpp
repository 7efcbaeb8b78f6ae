#include "trends/series.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "benchmarks/comparison.hpp"

namespace everyn::trends {
namespace {

using benchmarks::kLeastDeviation;
using benchmarks::median;
using benchmarks::quantile_of;
using Values = std::vector<double>;

// In deviations from the neighbours' median.
constexpr double kBlip = 4;
constexpr double kDrawnIn = 2;

// The median is taken off, so that drift does not count as noise.
Values distances(const Values& values, std::size_t lag) {
  Values gaps;
  for (std::size_t i = lag; i < values.size(); ++i) gaps.push_back(values[i] - values[i - lag]);
  const double usual = gaps.size() > 2 ? median(gaps) : 0;
  for (double& gap : gaps) gap = std::abs(gap - usual) / std::numbers::sqrt2;
  return gaps;
}

// The upper quartile sees a machine with two speeds, or a coarse clock, where the median may not.
// In a short series a few steps and blips would fill it.
double rough_deviation(const Values& values) {
  constexpr double kNormalMedian = 0.6745;
  constexpr double kNormalQuartile = 1.1503;
  constexpr std::size_t kLong = 30;
  const Values gaps = distances(values, 1);
  if (gaps.empty()) return kLeastDeviation;
  const double by_median = std::max(median(gaps) / kNormalMedian, kLeastDeviation);
  if (values.size() < kLong && by_median > kLeastDeviation) return by_median;
  return std::max(by_median, quantile_of(gaps, 0.75) / kNormalQuartile);
}

// It keeps steps and drift in place, and removes whatever is shorter than `shortest` values.
Values running_median(const Values& values, std::size_t shortest) {
  const std::size_t width = std::min(2 * shortest - 1, values.size());
  Values medians;
  Values window(width);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t first = std::min(i - std::min(i, shortest - 1), values.size() - width);
    std::ranges::copy(std::span(values).subspan(first, width), window.begin());
    std::ranges::sort(window);
    medians.push_back(std::midpoint(window[(width - 1) / 2], window[width / 2]));
  }
  return medians;
}

double clipped_variance(const Values& values, std::size_t lag, double deviation) {
  constexpr double kClip = 3;
  const Values gaps = distances(values, lag);
  double sum = 0;
  for (const double gap : gaps) sum += std::pow(std::min(gap, kClip * deviation), 2);
  return std::max(sum / static_cast<double>(std::max<std::size_t>(gaps.size(), 1)),
                  kLeastDeviation * kLeastDeviation);
}

Series split(const std::vector<Point>& points, const Values& values, std::size_t shortest) {
  const double deviation = rough_deviation(values);
  // The second pass removes what is left of blips that lie close together.
  const Values usual = running_median(running_median(values, shortest), shortest);
  Series series{.shortest_level = shortest};
  Values kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double off = values[i] - usual[i];
    if (std::abs(off) > kBlip * deviation && points.size() >= 2 * kShortestLevel) {
      series.blips.push_back(points[i]);
      continue;
    }
    kept.push_back(values[i]);
    series.steady.push_back(
        {points[i].run, usual[i] + std::clamp(off, -kDrawnIn * deviation, kDrawnIn * deviation)});
  }
  series.variogram = {clipped_variance(kept, 1, deviation), clipped_variance(kept, 2, deviation)};
  return series;
}

// Where each run keeps a share r of the noise of the one before, far / near is 1 + r.
double correlation_of(const Series& series) {
  return series.variogram.far / series.variogram.near - 1;
}

}  // namespace

Series set_blips_apart(const std::vector<Point>& points, std::size_t among) {
  Values values;
  for (const Point& point : points) values.push_back(point.value);
  Series series = split(points, values, kShortestLevel);

  constexpr std::size_t kLongest = 10;
  const auto count = static_cast<double>(points.size());
  const double share = static_cast<double>(series.blips.size()) / count;
  const auto lines_up = [&](std::size_t length) {
    return static_cast<double>(among) * count * std::pow(share, length) > benchmarks::kAlpha;
  };
  std::size_t shortest = kShortestLevel;
  while (shortest < std::min(kLongest, points.size() / 6) && lines_up(shortest)) ++shortest;
  if (shortest > kShortestLevel) series = split(points, values, shortest);
  return series;
}

double shared_correlation(std::span<const Series> all) {
  // So many runs without correlation are added, since a short history cannot show any.
  constexpr double kPriorRuns = 20;
  double sum = 0;
  double runs = kPriorRuns;
  for (const Series& series : all) {
    const auto count = static_cast<double>(series.steady.size());
    sum += count * std::min(correlation_of(series), 1.0);
    runs += count;
  }
  return sum / runs + 1 / std::sqrt(runs);
}

double long_run_deviation(const Series& series, double shared_correlation) {
  constexpr double kMostCorrelation = 0.8;
  const double own_error = 2 / std::sqrt(static_cast<double>(series.steady.size()));
  const double own = std::min(correlation_of(series), 1.0) - own_error;
  const double r = std::clamp(std::max(shared_correlation, own), 0.0, kMostCorrelation);
  return std::sqrt(series.variogram.near * (1 + r)) / (1 - r);
}

}  // namespace everyn::trends
