#include "trends/changes.hpp"

#include <algorithm>
#include <cmath>

namespace everyn::trends {
namespace {

std::span<const Point> points_of(const Fit& fit, std::size_t first, std::size_t last) {
  const std::vector<Point>& points = fit.series.steady;
  return {std::ranges::lower_bound(points, first, {}, &Point::run),
          std::ranges::upper_bound(points, last, {}, &Point::run)};
}

Change sized(Change change, const Fit& fit, Estimate estimate) {
  const auto [low, high] = fit.interval(estimate);
  change.size = std::expm1(estimate.size);
  change.interval = {std::expm1(low), std::expm1(high)};
  return change;
}

Estimate jump_at(std::size_t run, const Level& before, const Level& after) {
  return after.at(run) - before.at(run);
}

// The squared errors, above the least, of passing from one level to the next before each point.
std::vector<double> costs_of_cuts(const Fit& fit, std::span<const Point> points,
                                  const Level& before, const Level& after) {
  std::vector<double> costs{0};
  for (const auto [run, value] : points.first(points.size() - 1)) {
    costs.push_back(costs.back() + std::pow((value - before.at(run).size) / fit.noise.size, 2) -
                    std::pow((value - after.at(run).size) / fit.noise.size, 2));
  }
  const double least = std::ranges::min(costs);
  for (double& cost : costs) cost -= least;
  return costs;
}

// Between flat levels there is no other reason for a cut. Beside a slope it may be only a bend.
std::optional<Change> step_between(const Fit& fit, const Level& before, const Level& after) {
  const Estimate jump = jump_at(after.first, before, after);
  if ((before.drifts() || after.drifts()) &&
      std::abs(jump.size) < fit.significant * std::sqrt(jump.variance))
    return std::nullopt;
  // The cut could be anywhere that costs less than this. It is the 95% point of that likelihood
  // ratio (Siegmund, 1988).
  constexpr double kPlausible = 7.35;
  const auto points = points_of(fit, before.first, after.last);
  const std::vector<double> costs = costs_of_cuts(fit, points, before, after);
  Change step{.run = after.first, .last_before = before.last, .first_after = after.first};
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (costs[i] > kPlausible) continue;
    step.last_before = std::min(step.last_before, points[i - 1].run);
    step.first_after = std::max(step.first_after, points[i].run);
  }
  return sized(step, fit, jump);
}

}  // namespace

void join_at_bends(Fit& fit) {
  for (std::size_t next = 1; next < fit.levels.size(); ++next) {
    Level& before = fit.levels[next - 1];
    Level& after = fit.levels[next];
    const auto points = points_of(fit, before.first, after.last);
    const std::vector<double> costs = costs_of_cuts(fit, points, before, after);
    for (std::size_t i = 1; i < points.size(); ++i) {
      const bool lines_cross = jump_at(points[i - 1].run, before, after).size *
                                   jump_at(points[i].run, before, after).size <=
                               0;
      if (!lines_cross || costs[i] > fit.significant * fit.significant) continue;
      before.last = points[i - 1].run;
      after.first = points[i].run;
    }
  }
}

std::vector<Change> changes_in(const Fit& fit) {
  std::vector<Change> changes;
  const Level* before = nullptr;
  for (const Level& level : fit.levels) {
    const auto step = before != nullptr ? step_between(fit, *before, level) : std::nullopt;
    if (step) changes.push_back(*step);
    if (level.drifts()) {
      changes.push_back(sized({ChangeKind::drift, level.first, level.first, level.last}, fit,
                              Fit::rise(level, level.first, level, level.last)));
    }
    before = &level;
  }
  return changes;
}

Ending ending_of(const Fit& fit) {
  const Level& level = fit.levels.back();
  const auto points = points_of(fit, level.first, level.last);
  const auto count = static_cast<double>(points.size());
  Ending ending;
  double clearest = 3;  // standard errors
  double sum = 0;
  for (std::size_t length = 1; length < points.size(); ++length) {
    const auto [run, value] = points[points.size() - length];
    sum += value - level.at(run).size;
    // The other points' residuals add up to the opposite.
    const auto later = static_cast<double>(length);
    const double weight = 1 / later + 1 / (count - later);
    const Estimate rise{sum * weight, fit.noise.size * fit.noise.size * weight};
    if (length == points.size() / 2) ending.later_half = rise;
    if (const double errors = rise.size / std::sqrt(rise.variance);
        errors > clearest && length >= kShortestLevel) {
      clearest = errors;
      ending.suspicious = rise;
    }
  }
  return ending;
}

}  // namespace everyn::trends
