// Intervals from a mean and a deviation, for results that give a rank test nothing to rank. Unlike
// those of statistics.hpp they take the noise to be roughly normal.
#pragma once

#include <vector>

#include "benchmarks/statistics.hpp"

namespace everyn::benchmarks {

struct Moments {
  double mean = 0;
  double deviation = 0;
  std::size_t count = 0;  ///< At least 2, except in the `run` of shift_from_history().
};

/// Student's t that is exceeded, on one side or the other, with a chance of `alpha`.
double critical_t(double degrees_of_freedom, double alpha);

/// There are at least two values.
Moments moments_of(const std::vector<double>& values);

/// For the logarithm of after's mean over before's. It is Welch's interval with the degrees of
/// freedom of the smaller side, which errs on the wide side where the usual estimate may not.
Interval log_ratio_interval(const Moments& before, const Moments& after, double alpha);

/// For the shift from a `history` of separate runs to one more run, of which `run` describes the
/// repetitions. That run may be off by as much as any run of the history, however steady it was.
Interval shift_from_history(const Moments& history, const Moments& run, double alpha);

}  // namespace everyn::benchmarks
