// Seeded results of a suite of benchmarks, night after night or machine after machine. The standard
// library's distributions are not used, as they differ between its versions.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "base/mix.hpp"
#include "benchmarks/folder.hpp"
#include "os/environment.hpp"

namespace everyn::test {

enum class NoiseShape : std::uint8_t {
  normal,
  skewed,   ///< Exponential, like the delays of a busy machine.
  lasting,  ///< Each run keeps half of the noise of the one before.
  shared,   ///< Half of the variance is common to all benchmarks of a run.
};

inline constexpr std::array<std::pair<NoiseShape, const char*>, 4> kNoiseShapes{
    {{NoiseShape::normal, "normal"},
     {NoiseShape::skewed, "skewed"},
     {NoiseShape::lasting, "lasting"},
     {NoiseShape::shared, "shared"}}};

class Dice {
 public:
  double uniform() { return (static_cast<double>(mix(++draws_) >> 11U) + 1) / 0x1p53; }

  /// With a mean of 0 and a deviation of 1.
  double noise(bool skewed) {
    const double exponential = -std::log(uniform());
    const double angle = 2 * std::numbers::pi * uniform();
    return skewed ? exponential - 1 : std::sqrt(2 * exponential) * std::cos(angle);
  }

 private:
  u64 draws_ = 0;
};

struct SimulatedSuite {
  NoiseShape shape = NoiseShape::normal;
  std::size_t benchmarks = 20;
  double deviation = 0.005;      ///< Between runs.
  double disturbed = 0.02;       ///< The share of runs that are 5% to 30% slower.
  bool disturbs_singly = false;  ///< Whether that hits each benchmark by itself, or a whole run.
  std::size_t repetitions = 1;   ///< If there are several, they deviate by 0.5%.
  Dice dice{};

  /// `truth` gives the time without noise. The files are named by their numbers, and the benchmarks
  /// too.
  benchmarks::Folder runs(
      std::size_t count,
      const std::function<double(std::size_t run, std::size_t benchmark)>& truth) {
    benchmarks::Folder folder;
    std::vector<double> noises(benchmarks);
    for (std::size_t run = 0; run < count; ++run) {
      const double common = dice.noise(false);
      const double delay_of_run = delay();
      benchmarks::Results results;
      for (std::size_t index = 0; index < benchmarks; ++index) {
        double noise = dice.noise(shape == NoiseShape::skewed);
        if (shape == NoiseShape::lasting && run > 0)
          noise = noises[index] / 2 + std::sqrt(0.75) * noise;
        if (shape == NoiseShape::shared) noise = (noise + common) / std::numbers::sqrt2;
        noises[index] = noise;
        const double seconds = truth(run, index) * (1 + deviation * noise) *
                               (disturbs_singly ? delay() : delay_of_run);
        benchmarks::Benchmark& benchmark =
            results.benchmarks.emplace_back(benchmarks::Benchmark{std::to_string(index)});
        for (std::size_t i = 0; i < repetitions; ++i)
          benchmark.seconds.push_back(repetitions == 1 ? seconds
                                                       : seconds * (1 + 0.005 * dice.noise(false)));
      }
      folder.runs.push_back({std::to_string(run), std::move(results)});
    }
    return folder;
  }

  double delay() { return dice.uniform() < disturbed ? 1.05 + 0.25 * dice.uniform() : 1; }
};

/// In how many percent of the trials it happens, for each shape of noise. It prints them too.
inline std::vector<double> percent_of_trials(std::string_view what, SimulatedSuite suite,
                                             int trials,
                                             const std::function<bool(SimulatedSuite&)>& happens) {
  // The manual's figures come from more trials than a quick test can afford.
  if (const std::string more = environment_variable("TRIALS"); !more.empty())
    trials = std::stoi(more);
  std::vector<double> rates;
  fmt::print("{}:", what);
  for (const auto& [shape, name] : kNoiseShapes) {
    suite.shape = shape;
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) count += happens(suite) ? 1 : 0;
    rates.push_back(100.0 * count / trials);
    fmt::print(" {} {:.1f}%", name, rates.back());
  }
  fmt::print("\n");
  return rates;
}

}  // namespace everyn::test
