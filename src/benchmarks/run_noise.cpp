#include "benchmarks/run_noise.hpp"

#include <fmt/format.h>

#include <cmath>

#include "benchmarks/comparison.hpp"
#include "benchmarks/moments.hpp"

namespace everyn::benchmarks {
namespace {

constexpr std::size_t kFewestForSpread = 8;

// With the default threshold, these keep false alarms near 5% where runs deviate by 2%: for fewer
// benchmarks than that, and for noise that moves all benchmarks together.
constexpr double kAssumedForOne = 0.04;
constexpr double kAssumedForAll = 0.02;

// And this does where two benchmarks of a quiet suite deviate by 5%.
constexpr double kAssumedForNoisiest = 0.12;

// Real noise has longer tails than Student's, and the worst of many benchmarks lies in the tail.
constexpr double kCaution = 1.5;

}  // namespace

RunNoise::RunNoise(const std::vector<double>& changes, bool is_stated)
    : count_(changes.size()), is_stated_(is_stated) {
  if (count_ < kFewestForSpread) return;
  median_ = median(changes);
  spread_ = robust_deviation(changes);
  spread_reach_ = spread_->size * critical_t(spread_->degrees_of_freedom,
                                             alpha_for_each(std::ssize(changes)) / kCaution);
}

// Two runs that agree closely are some evidence of a quiet machine. Without that, no pair could
// pass.
double RunNoise::assumed(double change, double most) const {
  return is_stated_ ? 0 : std::min(2 * std::abs(change), std::log1p(most));
}

double RunNoise::reach(double change) const {
  return spread_ ? std::hypot(spread_reach_, assumed(median_, kAssumedForAll))
                 : assumed(change, kAssumedForOne);
}

double RunNoise::reach_without_repetitions(double change) const {
  return assumed(change, kAssumedForNoisiest);
}

double RunNoise::suite_reach() const {
  // A median varies this much more than a mean.
  constexpr double kOfMedian = 1.2533;
  const Deviation spread = spread_.value_or(Deviation());
  const double error = kOfMedian * spread.size / std::sqrt(static_cast<double>(count_));
  return std::hypot(critical_t(spread.degrees_of_freedom, kAlpha) * error,
                    assumed(median_, kAssumedForAll));
}

std::string RunNoise::explanation() const {
  if (spread_) {
    return fmt::format(
        "The changes spread by {:.1f}%, which is taken for the noise between the two runs.{}",
        100 * spread_->size,
        is_stated_ ? ""
                   : fmt::format(" Up to {:g}% of a change that all share may be noise too.",
                                 100 * kAssumedForAll));
  }
  if (is_stated_ || count_ == 0) return "";
  return fmt::format(
      "Fewer than {} benchmarks cannot show the noise between two runs. It is assumed to be twice "
      "each change, and at most {:g}%; --noise states another.",
      kFewestForSpread, 100 * kAssumedForOne);
}

}  // namespace everyn::benchmarks
