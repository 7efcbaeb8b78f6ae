// The slow machines among many that ran the same benchmarks, with one file for each machine.
#pragma once

#include "benchmarks/comparison.hpp"
#include "benchmarks/folder.hpp"
#include "benchmarks/statistics.hpp"

namespace everyn::trends {

inline constexpr std::size_t kFewestMachines = 3;

/// From the worst to the least noteworthy.
enum class Standing : std::uint8_t { failed, slower, inconclusive, normal };

constexpr auto names_of(Standing /*tag*/) {
  return std::to_array<std::string_view>({"failed", "slower", "inconclusive", "normal"});
}

struct Placing {
  std::size_t run = 0;
  double excess = 0;         ///< The logarithm of its time over the median's.
  bool is_rounding = false;  ///< Whether that may be only the rounding of coarse times.
  Standing standing = Standing::normal;
};

/// One benchmark on all the machines that timed it.
struct Field {
  std::string name;
  double median_seconds = 0;
  std::vector<Placing> placings{};
  benchmarks::Deviation deviation{};  ///< Of their excesses.
};

/// A machine, by its worst benchmark.
struct Machine {
  std::string file;
  std::string host;
  Standing standing = Standing::normal;
  std::string benchmark{};
  std::optional<double> slowdown{};  ///< 0.05 is 5% more time than the median.
  std::vector<std::string> slower_in{};
  std::string note{};
  std::vector<std::string> differences{};  ///< From the set-up that most have.
};

struct Survey {
  benchmarks::Rules rules;
  std::vector<Machine> machines{};  ///< In the order of the folder's runs.
  std::vector<Field> fields{};
  std::vector<std::string>
      doubts{};  ///< What stands in the way of a pass, and is no one machine's.
  std::vector<std::string> notes{};

  [[nodiscard]] std::size_t count(Standing standing) const;
  [[nodiscard]] ExitCode exit_code() const;
};

Survey find_outliers(const benchmarks::Folder& folder, const benchmarks::Rules& rules);

}  // namespace everyn::trends
