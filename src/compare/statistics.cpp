#include "compare/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/types.hpp"

namespace everyn::compare {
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
    while (both_tails(rejected) <= alpha) ++rejected;
  }
  return rejected > 0 ? std::optional{rejected - 1} : std::nullopt;
}

std::size_t samples_needed(double alpha) {
  std::size_t n = 1;
  while (!critical_u(n, n, alpha)) ++n;
  return n;
}

std::optional<Interval> shift_interval(const std::vector<double>& before,
                                       const std::vector<double>& after, double alpha) {
  const auto outside = critical_u(before.size(), after.size(), alpha);
  if (!outside) return std::nullopt;
  std::vector<double> differences;
  for (const double a : after) {
    for (const double b : before) differences.push_back(a - b);
  }
  return inner_values(differences, *outside);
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

}  // namespace everyn::compare
