// What one file or one command measured: Google Benchmark's JSON, or `everyn sweep --json`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/types.hpp"

namespace everyn::compare {

inline constexpr std::size_t kMaxResultBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxRepetitions = 2000;
inline constexpr std::size_t kMaxJsonDepth = 64;

struct Benchmark {
  std::string name;
  std::vector<double> seconds{};  ///< For each repetition: per iteration, or per N for a sweep.
  std::optional<double> aggregate_median{};
  std::optional<std::string> failure{};
  bool skipped = false;
  double iterations = 0;
};

struct Results {
  std::vector<Benchmark> benchmarks;
  std::map<std::string, std::string>
      context;                                ///< What must be the same for times to be comparable.
  std::optional<std::string> sweep_identity;  ///< A sweep's digest and counts.
};

/// Throws BadInput, naming `source`.
Results read_results(std::string_view bytes, const std::string& source, bool cpu_time);

}  // namespace everyn::compare
