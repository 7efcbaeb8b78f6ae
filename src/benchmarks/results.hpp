// What one file or one command measured, in one form for all the formats that the gate reads:
// Google Benchmark's JSON, hyperfine's, and that of `everyn sweep --json`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "text/duration.hpp"

namespace everyn::benchmarks {

inline constexpr std::size_t kMaxResultBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxRepetitions = 2000;

/// A time of zero is held as this, so that it ranks below all others and still has a logarithm.
inline constexpr double kZeroTime = 1e-30;

/// A sum of two such is zero too.
inline bool is_zero(double seconds) { return seconds < 4 * kZeroTime; }

/// What is left of repetitions that were not kept, in seconds.
struct Aggregates {
  std::optional<double> mean{};
  std::optional<double> median{};
  std::optional<double> deviation{};
  std::size_t count = 2;  ///< Where a file does not say, the fewest that have a deviation.
};

struct Attempts {
  std::size_t all = 0;
  std::size_t failed = 0;
};

struct Benchmark {
  std::string name;
  /// For each repetition that worked: per iteration, or per N for a sweep.
  std::vector<double> seconds{};
  std::vector<double> cpu_seconds{};  ///< The same in CPU time, where known. It only guides advice.
  Aggregates aggregates{};
  std::vector<std::string> failures{};  ///< The cause, for each repetition that failed.
  Attempts counted{};       ///< Set where `seconds` and `failures` do not have one entry for each.
  std::size_t untimed = 0;  ///< Repetitions that worked, but whose time is not a number.
  bool skipped = false;
  bool holds_medians = false;  ///< Whether a time stands for several, and so varies less than one.
  double iterations = 0;
  double tick = 0;           ///< In seconds, if the file has its times as whole numbers of a unit.
  std::string definition{};  ///< What its time means, where versions of the tool disagree.

  /// The median. Nothing if no time was a number.
  [[nodiscard]] std::optional<double> typical() const;

  /// Whether rounding alone could make its time differ that much from `other`.
  [[nodiscard]] bool within_a_tick_of(double other) const;

  [[nodiscard]] Attempts attempts() const;

  /// The share of its repetitions that failed.
  [[nodiscard]] double failure_rate() const;

  /// Takes all of another run of this benchmark as one repetition.
  void add_run(const Benchmark& run);
};

using Settings = std::map<std::string, std::string>;

struct Sweep {
  Settings job;         ///< What was asked for. Only sweeps of one job must agree.
  std::string outcome;  ///< The digest and the count.
};

/// What a file says of its run, or empty.
struct Provenance {
  std::optional<Date> date{};
  bool has_date = false;  ///< Even if it is in a form that cannot be read.
  std::string commit{};
  std::string host{};
  std::string compiler{};
};

struct Results {
  std::vector<Benchmark> benchmarks{};  ///< Their names are distinct.
  Settings context{};                   ///< What must be the same for times to be comparable.
  Provenance provenance{};
  std::optional<Sweep> sweep{};
  std::size_t files = 1;                     ///< With more than one, each repetition is a file.
  std::vector<std::string> mixed_context{};  ///< How those files' set-ups differ.
  std::vector<std::string> notes{};
};

/// Whether its author has told Google Benchmark that CPU time, which is that of the main thread
/// alone, does not measure it.
bool keeps_own_clock(std::string_view name);

/// Text before and after the JSON is passed over. Throws BadInput, naming `source`.
Results read_results(std::string bytes, const std::string& source, bool cpu_time);

/// The settings that both have and that differ.
std::vector<std::string> setting_differences(const Settings& before, const Settings& after);

/// Those of their contexts, and all that differs between two sweeps' jobs.
std::vector<std::string> setting_differences(const Results& before, const Results& after);

/// Nothing unless they are sweeps of one job with different results.
std::optional<std::string> sweep_disagreement(const Results& before, const Results& after);

}  // namespace everyn::benchmarks
