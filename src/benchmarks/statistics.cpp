#include "benchmarks/statistics.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/types.hpp"

namespace everyn::benchmarks {
namespace {

constexpr std::size_t kLargestExact = 50;

// How many orderings give each U: the coefficients of a Gaussian binomial. They stay below 2^110,
// so in wrapping 128-bit arithmetic they are exact.
std::vector<double> u_frequencies(std::size_t n, std::size_t m) {
  std::vector<u128> ways(n * m + 1);
  ways[0] = 1;
  for (std::size_t i = 1; i <= n; ++i) {
    for (std::size_t u = ways.size(); u-- > m + i;) ways[u] -= ways[u - m - i];
    for (std::size_t u = i; u < ways.size(); ++u) ways[u] += ways[u - i];
  }
  return {ways.begin(), ways.end()};
}

// The interval that leaves out `outside` values at each end.
Interval inner_values(std::vector<double>& values, std::size_t outside) {
  const auto nth = [&](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
  };
  return {nth(outside), nth(values.size() - 1 - outside)};
}

// The difference with `rank` smaller ones among all of after[i] - before[j]. Both are sorted, so
// one pass counts the differences up to any bound, and they need not be listed.
double nth_difference(const std::vector<double>& before, const std::vector<double>& after,
                      std::size_t rank) {
  Interval open{after.front() - before.back(), after.back() - before.front()};
  while (open.low < open.high) {
    const double bound =
        std::min(std::midpoint(open.low, open.high), std::nextafter(open.high, open.low));
    Interval nearest = open;  // the differences on either side of the bound
    std::size_t within = 0;
    std::size_t j = 0;
    for (const double value : after) {
      while (j < before.size() && value - before[j] > bound) ++j;
      within += before.size() - j;
      if (j < before.size()) nearest.low = std::max(nearest.low, value - before[j]);
      if (j > 0) nearest.high = std::min(nearest.high, value - before[j - 1]);
    }
    open = within > rank ? Interval{open.low, nearest.low} : Interval{nearest.high, open.high};
  }
  return open.low;
}

// Whether so few of n signs on one side are too few for a fair coin.
bool signs_reject(std::size_t few, std::size_t n, double alpha) {
  constexpr double kPrior = 2;
  const auto log_beta = [](double a, double b) {
    return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
  };
  const double log_ratio =
      static_cast<double>(n) * std::numbers::ln2 +
      log_beta(static_cast<double>(few) + kPrior, static_cast<double>(n - few) + kPrior) -
      log_beta(kPrior, kPrior);
  return 2 * few < n && log_ratio >= -std::log(alpha);
}

}  // namespace

double median(std::vector<double> values) {
  const Interval middle = inner_values(values, (values.size() - 1) / 2);
  return std::midpoint(middle.low, middle.high);
}

double quantile_of(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - std::floor(place));
}

double relative_spread(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) value = std::abs(value / middle - 1);
  return median(std::move(values));
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

std::optional<std::size_t> critical_u(std::size_t n, std::size_t m, double alpha) {
  std::size_t rejected = 0;
  if (std::min(n, m) <= 12 || std::max(n, m) <= kLargestExact) {
    const std::vector<double> ways = u_frequencies(std::min(n, m), std::max(n, m));
    const double allowed = alpha / 2 * std::accumulate(ways.begin(), ways.end(), 0.0) * (1 + 1e-12);
    double tail = ways[0];
    while (tail <= allowed) tail += ways[++rejected];
  } else {
    const auto pairs = static_cast<double>(n * m);
    const double spread = std::sqrt(pairs * static_cast<double>(n + m + 1) / 12);
    const auto both_tails = [&](std::size_t u) {
      return std::erfc((pairs / 2 - static_cast<double>(u) - 0.5) / spread / std::numbers::sqrt2);
    };
    for (std::size_t stride = std::bit_floor(n * m); stride > 0; stride /= 2) {
      if (both_tails(rejected + stride - 1) <= alpha && 2 * (rejected + stride) <= n * m)
        rejected += stride;
    }
  }
  return rejected > 0 ? std::optional{rejected - 1} : std::nullopt;
}

std::size_t samples_needed(double alpha) {
  std::size_t n = 1;
  while (!critical_u(n, n, alpha)) ++n;
  return n;
}

Shift shift_between(std::vector<double> before, std::vector<double> after, double alpha) {
  std::ranges::sort(before);
  std::ranges::sort(after);
  const std::size_t last = before.size() * after.size() - 1;
  const auto inner = [&](std::size_t outside) {
    return Interval{nth_difference(before, after, outside),
                    nth_difference(before, after, last - outside)};
  };
  const Interval middle = inner(last / 2);
  const auto outside = critical_u(before.size(), after.size(), alpha);
  return {std::midpoint(middle.low, middle.high),
          outside ? std::optional{inner(*outside)} : std::nullopt};
}

Deviation robust_deviation(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t n = values.size();
  const std::size_t half = n / 2 + 1;
  // The differences that are negative, or of a value with itself, come first.
  const double distance = nth_difference(values, values, (n * (n + 1) + half * (half - 1)) / 2 - 1);
  // Its authors' factors make it the deviation of normal values, and it is 82% efficient at best.
  constexpr std::array kForFew{0.399, 0.994, 0.512, 0.844, 0.611, 0.857, 0.669, 0.872};
  const auto count = static_cast<double>(n);
  const double factor = n < 10 ? kForFew[n - 2] : count / (count + (n % 2 == 1 ? 1.4 : 3.8));
  return {2.2219 * factor * distance, std::max(1.0, 0.75 * count - 1.5)};
}

std::optional<Interval> running_median_interval(std::vector<double> values, double alpha) {
  std::size_t rejected = 0;
  while (signs_reject(rejected, values.size(), alpha)) ++rejected;
  return rejected > 0 ? std::optional{inner_values(values, rejected - 1)} : std::nullopt;
}

std::size_t pairs_needed(double alpha) {
  std::size_t n = 1;
  while (!signs_reject(0, n, alpha)) ++n;
  return n;
}

}  // namespace everyn::benchmarks
