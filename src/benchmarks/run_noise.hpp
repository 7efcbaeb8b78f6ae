// How far two runs of the same code can differ. The repetitions of a run share one process and one
// moment, so they say nothing of it. The spread of many benchmarks' changes shows part of it, and
// the rest has to be assumed. All changes here are logarithms of ratios.
#pragma once

#include <string>

#include "benchmarks/statistics.hpp"

namespace everyn::benchmarks {

class RunNoise {
 public:
  /// `changes` has one for each benchmark. A noise that the user has stated replaces all that would
  /// be assumed, and is not included here.
  RunNoise(const std::vector<double>& changes, bool is_stated);

  [[nodiscard]] bool is_measured() const { return spread_.has_value(); }

  /// How far the true change of one benchmark may lie from the one that was seen.
  [[nodiscard]] double reach(double change) const;

  /// With too few repetitions, nothing shows whether it is far noisier than the others.
  [[nodiscard]] double reach_without_repetitions(double change) const;

  /// The median change, and how far the true one may lie from it. Only if is_measured().
  [[nodiscard]] double suite_change() const { return median_; }
  [[nodiscard]] double suite_reach() const;

  /// What was measured and what was assumed. Empty if neither.
  [[nodiscard]] std::string explanation() const;

 private:
  [[nodiscard]] double assumed(double change, double most) const;

  std::size_t count_;
  bool is_stated_;
  double median_ = 0;
  std::optional<Deviation> spread_;
  double spread_reach_ = 0;
};

}  // namespace everyn::benchmarks
