// Two sets of results, judged benchmark by benchmark.
#pragma once

#include <array>

#include "base/errors.hpp"
#include "compare/results.hpp"
#include "compare/statistics.hpp"
#include "text/duration.hpp"

namespace everyn::compare {

/// The chance that any one of a comparison's intervals misses.
inline constexpr double kAlpha = 0.05;

struct Rules {
  double threshold = 0.03;
  bool cpu_time = false;
  bool allow_missing = false;
  bool allow_other_context = false;
};

enum class Finding : std::uint8_t {
  faster,
  same,
  slower,
  inconclusive,
  failed,
  vanished,
  added,
  skipped
};

constexpr auto names_of(Finding /*tag*/) {
  return std::to_array<std::string_view>(
      {"faster", "same", "slower", "inconclusive", "failed", "vanished", "new", "skipped"});
}

struct Row {
  std::string name;
  Finding finding = Finding::inconclusive;
  std::optional<double> before{};  ///< Medians, in seconds or instructions.
  std::optional<double> after{};
  std::optional<double> change{};  ///< 0.05 is 5% more time.
  std::optional<Interval> interval{};
  std::optional<std::size_t> samples_needed{};
  std::string note{};
};

enum class Mode : std::uint8_t { files, pairs, instructions };

constexpr auto names_of(Mode /*tag*/) {
  return std::to_array<std::string_view>({"files", "pairs", "instructions"});
}

struct Comparison {
  Rules rules;
  Mode mode = Mode::files;
  std::vector<Row> rows{};
  std::vector<std::string> context_differences{};
  std::size_t pairs = 0;
  Seconds seconds{};

  [[nodiscard]] bool has(Finding finding) const;
  [[nodiscard]] bool context_blocks() const {
    return !context_differences.empty() && !rules.allow_other_context;
  }
  [[nodiscard]] ExitCode exit_code() const;
};

/// A row and the two sides' benchmarks, which are null where the row's finding is already settled.
struct Match {
  Row row;
  const Benchmark* before = nullptr;
  const Benchmark* after = nullptr;
};

/// Pairs benchmarks by name, and settles those that failed, were skipped or are on one side only.
std::vector<Match> match_benchmarks(const Results& before, const Results& after);
std::vector<std::string> context_differences(const Results& before, const Results& after);

/// Sets the finding from an interval of log ratios that `samples` samples gave, of which any
/// interval needs `least`.
void judge(Row& row, std::optional<Interval> log_interval, std::size_t samples, std::size_t least,
           const Rules& rules);

Comparison compare_results(const Results& before, const Results& after, const Rules& rules);

}  // namespace everyn::compare
