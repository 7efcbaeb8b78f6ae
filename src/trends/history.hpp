// A folder of results as a history: its runs in order, each with the set-up that it ran in.
#pragma once

#include "benchmarks/folder.hpp"

namespace everyn::trends {

inline constexpr std::size_t kMaxSetUps = 100;

/// A machine, a compiler and a job. Only times from one set-up can be compared.
struct SetUp {
  benchmarks::Settings settings;
  std::size_t first = 0;  ///< Runs.
  std::size_t last = 0;
};

struct RunHistory {
  std::vector<benchmarks::SavedRun> runs{};
  bool by_date = false;                  ///< Else they are in the order of their names.
  std::vector<SetUp> set_ups{};          ///< In the order of their first runs.
  std::vector<std::size_t> set_up_of{};  ///< For each run.
  std::vector<std::string> notes{};

  /// The first run that has this file name or commit, or is not before this date. Throws BadInput.
  [[nodiscard]] std::size_t find(const std::string& label) const;
};

/// Throws BadInput.
RunHistory history_of(benchmarks::Folder folder);

}  // namespace everyn::trends
