// Two sets of results, judged benchmark by benchmark.
#pragma once

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "benchmarks/name_pattern.hpp"
#include "benchmarks/results.hpp"
#include "benchmarks/statistics.hpp"
#include "text/duration.hpp"

namespace everyn::benchmarks {

/// The chance that any one of a comparison's intervals misses.
inline constexpr double kAlpha = 0.05;

struct Rules {
  double threshold = 0.03;
  std::optional<double> noise{};  ///< How far two runs of the same code can differ, as stated.
  std::vector<NamePattern> ignored{};
  bool cpu_time = false;
  bool allow_missing = false;
  bool allow_other_context = false;

  [[nodiscard]] bool ignores(const std::string& name) const;
};

/// From the worst to the least noteworthy.
enum class Finding : std::uint8_t {
  failed,
  slower,
  vanished,
  inconclusive,
  faster,
  same,
  added,
  skipped,
  ignored
};

constexpr auto names_of(Finding /*tag*/) {
  return std::to_array<std::string_view>({"failed", "slower", "vanished", "inconclusive", "faster",
                                          "same", "new", "skipped", "ignored"});
}

/// What an interval rests on.
enum class Basis : std::uint8_t {
  repetitions,
  files,
  history,
  aggregates,
  noise,
  pairs,
  instructions
};

constexpr auto names_of(Basis /*tag*/) {
  return std::to_array<std::string_view>(
      {"repetitions", "files", "history", "aggregates", "noise", "pairs", "instructions"});
}

struct Evidence {
  Basis basis = Basis::repetitions;
  std::size_t before = 0;  ///< How many samples.
  std::size_t after = 0;
  std::optional<Interval> log_interval{};  ///< Nothing if they are too few.
  std::size_t least = 1;                   ///< How many a side any interval needs.
  bool widened_for_runs = false;           ///< Whether the noise between two runs set its width.
};

struct Row {
  std::string name;
  Finding finding = Finding::inconclusive;
  std::optional<double> before{};  ///< In seconds or instructions.
  std::optional<double> after{};
  std::optional<double> change{};  ///< 0.05 is 5% more time.
  std::optional<Interval> interval{};
  std::optional<Evidence> evidence{};
  std::optional<std::size_t> samples_needed{};
  bool steadier_in_cpu_time = false;
  bool always_fails = false;
  std::string note{};

  void add_note(std::string_view text);
};

enum class Mode : std::uint8_t { files, pairs, instructions };

constexpr auto names_of(Mode /*tag*/) {
  return std::to_array<std::string_view>({"files", "pairs", "instructions"});
}

struct Comparison {
  Rules rules;
  Mode mode = Mode::files;
  std::vector<Row> rows{};
  std::optional<Row> suite{};  ///< The median change, where two runs have enough benchmarks.
  std::vector<std::string> context_differences{};
  std::vector<std::string> notes{};
  std::size_t pairs = 0;
  Seconds seconds{};

  [[nodiscard]] std::size_t count(Finding finding) const;
  [[nodiscard]] bool has(Finding finding) const { return count(finding) > 0; }
  [[nodiscard]] std::size_t passed() const { return count(Finding::same) + count(Finding::faster); }
  [[nodiscard]] bool missing_blocks() const {
    return has(Finding::vanished) && !rules.allow_missing;
  }
  [[nodiscard]] bool failure_blocks() const {
    return std::ranges::any_of(rows, &Row::always_fails);
  }
  [[nodiscard]] bool suite_is_slower() const { return suite && suite->finding == Finding::slower; }
  [[nodiscard]] bool context_blocks() const {
    return !context_differences.empty() && !rules.allow_other_context;
  }
  [[nodiscard]] ExitCode exit_code() const;
};

/// A row and the two sides' benchmarks. These are null unless both ran.
struct Match {
  Row row;
  const Benchmark* before = nullptr;
  const Benchmark* after = nullptr;

  /// Whether there are two times to compare. If not, the row has its finding.
  [[nodiscard]] bool timed() const { return before != nullptr && row.before && row.after; }
};

/// Pairs benchmarks by name, and settles all that have no two times to compare.
std::vector<Match> match_benchmarks(const Results& before, const Results& after,
                                    const Rules& rules);
std::vector<std::string> context_differences(const Results& before, const Results& after,
                                             const std::vector<Match>& matches);

/// Each of `tests` intervals may miss with this chance (Bonferroni).
double alpha_for_each(std::ptrdiff_t tests);

/// Sets the row's finding.
void judge(Row& row, const Evidence& evidence, const Rules& rules);

/// Whether their CPU times vary much less than the times that were compared.
bool steadier_in_cpu_time(const Benchmark& before, const Benchmark& after);

}  // namespace everyn::benchmarks
