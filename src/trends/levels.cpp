#include "trends/levels.hpp"

#include <algorithm>
#include <cmath>

#include "benchmarks/comparison.hpp"
#include "benchmarks/moments.hpp"

namespace everyn::trends {
namespace {

// A few steep runs are better told as a step.
constexpr std::size_t kShortestDrift = 8;

// A slope has no place to choose, so noise gains less from it than from a cut.
constexpr double kSlopePenalty = 0.75;

// Skewed noise reaches further than Student says.
constexpr double kCaution = 3;

// Least squares on any stretch of the points, each in constant time.
class Regression {
 public:
  Regression(const std::vector<Point>& points, double deviation, double penalty)
      : points_(points), deviation_(deviation), penalty_(penalty), sums_(1) {
    for (const Point& point : points) {
      const auto x = static_cast<double>(point.run);
      const double y = (point.value - points.front().value) / deviation;
      const Sums s = sums_.back();
      sums_.push_back({s.x + x, s.y + y, s.xx + x * x, s.xy + x * y, s.yy + y * y});
    }
  }

  [[nodiscard]] double cost(std::size_t begin, std::size_t end) const {
    const Sums s = centred(begin, end);
    return s.yy - slope_gain(s, end - begin);
  }

  [[nodiscard]] Level level(std::size_t begin, std::size_t end) const {
    const Sums s = centred(begin, end);
    const double variance = deviation_ * deviation_;
    return {.first = points_[begin].run,
            .last = points_[end - 1].run,
            .middle = s.x,
            .mean = {points_.front().value + s.y * deviation_,
                     variance / static_cast<double>(end - begin)},
            .slope = slope_gain(s, end - begin) > 0
                         ? Estimate{s.xy / s.xx * deviation_, variance / s.xx}
                         : Estimate()};
  }

 private:
  struct Sums {
    double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  };

  // The means, and the sums of products about them.
  [[nodiscard]] Sums centred(std::size_t begin, std::size_t end) const {
    const Sums& a = sums_[begin];
    const Sums& b = sums_[end];
    const double x = b.x - a.x;
    const double y = b.y - a.y;
    const double each = 1 / static_cast<double>(end - begin);
    return {x * each, y * each, b.xx - a.xx - x * x * each, b.xy - a.xy - x * y * each,
            b.yy - a.yy - y * y * each};
  }

  [[nodiscard]] double slope_gain(const Sums& s, std::size_t count) const {
    if (count < kShortestDrift) return 0;
    return std::max(0.0, s.xy * s.xy / s.xx - kSlopePenalty * penalty_);
  }

  const std::vector<Point>& points_;
  double deviation_;
  double penalty_;
  std::vector<Sums> sums_;
};

// Where the last level may begin, and the cost of all the points so far if it does.
struct Candidate {
  std::size_t begin = 0;
  double cost = 0;
};

// Pruning alone leaves every candidate of a flat series. Keeping only the newest and the best of
// the others makes the time linear.
void prune(std::vector<Candidate>& candidates, double hopeless) {
  constexpr std::ptrdiff_t kKept = 48;
  std::erase_if(candidates, [&](const Candidate& one) { return one.cost > hopeless; });
  if (std::ssize(candidates) <= 3 * kKept) return;
  const auto newest = candidates.end() - kKept;
  std::ranges::nth_element(candidates.begin(), candidates.begin() + kKept, newest, {},
                           &Candidate::cost);
  candidates.erase(candidates.begin() + kKept, newest);
}

std::vector<Level> best_levels(const Series& series, double deviation, double penalty) {
  const Regression regression(series.steady, deviation, penalty);
  const std::size_t count = series.steady.size();
  const std::size_t shortest = std::min(series.shortest_level, count);
  std::vector<Candidate> best(count + 1);  // for each number of points
  std::vector<Candidate> candidates;
  for (std::size_t end = shortest; end <= count; ++end) {
    if (const std::size_t begin = end - shortest; begin == 0 || begin >= shortest)
      candidates.push_back({begin});
    for (Candidate& one : candidates)
      one.cost = best[one.begin].cost + penalty + regression.cost(one.begin, end);
    best[end] = std::ranges::min(candidates, {}, &Candidate::cost);
    prune(candidates, best[end].cost + 3 * penalty);
  }
  std::vector<Level> levels;
  for (std::size_t end = count; end > 0; end = best[end].begin)
    levels.push_back(regression.level(best[end].begin, end));
  std::ranges::reverse(levels);
  return levels;
}

}  // namespace

benchmarks::Interval Fit::interval(Estimate estimate) const {
  const double reach = benchmarks::critical_t(noise.degrees_of_freedom, benchmarks::kAlpha) *
                       std::sqrt(estimate.variance);
  return {estimate.size - reach, estimate.size + reach};
}

Estimate Fit::rise(const Level& from, std::size_t from_run, const Level& to, std::size_t to_run) {
  return &from == &to ? to.over(static_cast<double>(to_run - from_run))
                      : to.at(to_run) - from.at(from_run);
}

Fit fit_levels(Series series, double shared_correlation, std::size_t among) {
  const auto count = static_cast<double>(series.steady.size());
  // Neighbouring differences share a value, so each is worth less than one.
  const benchmarks::Deviation noise{long_run_deviation(series, shared_correlation),
                                    std::max(1.0, 2 * (count - 1) / 3)};
  const double places = std::max(1.0, count - 2 * kShortestLevel + 1);
  const double significant =
      benchmarks::critical_t(noise.degrees_of_freedom,
                             benchmarks::kAlpha / (kCaution * places * static_cast<double>(among)));
  std::vector<Level> levels = best_levels(series, noise.size, significant * significant);
  return {std::move(series), std::move(levels), noise, significant};
}

}  // namespace everyn::trends
