// Confidence intervals from rank tests, which assume nothing about the shape of the noise.
// `alpha` is the chance that an interval misses, on either side.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace everyn::benchmarks {

struct Interval {
  double low = 0;
  double high = 0;
};

/// `values` is not empty.
double median(std::vector<double> values);

/// The value that has `share` of them below it. `values` is not empty.
double quantile_of(std::vector<double> values, double share);

/// The median distance from the median, as a share of it. `values` are positive, and there are
/// some.
double relative_spread(std::vector<double> values);

std::vector<double> logarithms(std::vector<double> values);

/// The largest U at which the two-sided Mann-Whitney test rejects. Exact up to 50 samples a side
/// or 12 on one side, else by the normal approximation. Nothing if even U = 0 would not.
std::optional<std::size_t> critical_u(std::size_t n, std::size_t m, double alpha);

/// The fewest samples a side that can give an interval.
std::size_t samples_needed(double alpha);

struct Shift {
  double size = 0;                   ///< The median of the differences, one value from each side.
  std::optional<Interval> interval;  ///< The shifts that the Mann-Whitney test accepts.
};

/// From `before` to `after`, by the method of Hodges and Lehmann. Neither is empty.
Shift shift_between(std::vector<double> before, std::vector<double> after, double alpha);

/// Even times that never vary must not make a rounding error look like a change.
inline constexpr double kLeastDeviation = 1e-4;

/// A standard deviation that was estimated.
struct Deviation {
  double size = 0;
  double degrees_of_freedom = 1;
};

/// Rousseeuw and Croux's Qn, which up to half of the values cannot inflate, however far off they
/// are. There are at least two.
Deviation robust_deviation(std::vector<double> values);

/// An interval for the median that may be looked at after every new value: the chance that it ever
/// misses is at most `alpha`. It inverts the sign test's likelihood ratio, mixed over a Beta(2,2)
/// prior, which is a martingale, so Ville's inequality bounds it for all times at once.
std::optional<Interval> running_median_interval(std::vector<double> values, double alpha);

/// The fewest values that can give such an interval.
std::size_t pairs_needed(double alpha);

}  // namespace everyn::benchmarks
