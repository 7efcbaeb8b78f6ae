#include "benchmarks/moments.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace everyn::benchmarks {
namespace {

// With long double, Boost works out constants before main(), and throws there under Valgrind.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

Interval student_interval(double centre, double variance, std::size_t count, double alpha) {
  const double reach = critical_t(static_cast<double>(count - 1), alpha) * std::sqrt(variance);
  return {centre - reach, centre + reach};
}

double variance_of_mean(const Moments& moments) {
  return moments.deviation * moments.deviation / static_cast<double>(moments.count);
}

}  // namespace

double critical_t(double degrees_of_freedom, double alpha) {
  const boost::math::students_t_distribution<double, InDoubles> distribution(degrees_of_freedom);
  return quantile(complement(distribution, alpha / 2));
}

Moments moments_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count - 1)), values.size()};
}

Interval log_ratio_interval(const Moments& before, const Moments& after, double alpha) {
  // To first order, the error of a logarithm is the relative error of its argument.
  const auto variance = [](const Moments& side, const Moments& other) {
    double spread = side.deviation / side.mean;
    // A few repetitions often miss the rare slow one, so they may not claim to be steadier than
    // many.
    if (side.count < other.count) spread = std::max(spread, other.deviation / other.mean);
    return spread * spread / static_cast<double>(side.count);
  };
  return student_interval(std::log(after.mean / before.mean),
                          variance(before, after) + variance(after, before),
                          std::min(before.count, after.count), alpha);
}

Interval shift_from_history(const Moments& history, const Moments& run, double alpha) {
  const double variance =
      history.deviation * history.deviation + variance_of_mean(history) + variance_of_mean(run);
  // One run averages nothing out, so skewed noise keeps its long tail. With exponential noise the
  // plain interval for 5% misses 7% of the time, and this one 4%.
  constexpr double kCaution = 3;
  return student_interval(run.mean - history.mean, variance, history.count, alpha / kCaution);
}

}  // namespace everyn::benchmarks
