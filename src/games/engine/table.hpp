// What the memoised solver finds. It knows the rules and no closed form.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "games/engine/box.hpp"

namespace everyn::games {

/// From `preperiod` on, a sequence repeats every `period`.
struct Cycle {
  u64 preperiod = 0;
  u64 period = 1;

  /// The first place that has the same value as x.
  [[nodiscard]] u64 fold(u64 x) const {
    return x < preperiod ? x : preperiod + (x - preperiod) % period;
  }
};

struct Table {
  Box box;
  u64 first = 0;  ///< Entries below it are no positions.
  std::vector<std::uint32_t> values{};
  bool yes_or_no = false;

  /// Whether a value marks a P-position, or a solvable row. Null if the game has no such notion.
  bool (*marked)(u64 value) = nullptr;
  std::vector<std::pair<std::string, Count>> totals{};

  bool seeks_cycle = false;
  std::optional<Cycle> cycle{};

  /// Adds the number of marked positions as a total.
  void count_marked(const std::string& name);
};

struct TableRequest {
  u64 size = 0;
  unsigned threads = 1;
  u64 memory = kMaxU64;  ///< Bytes.
};

/// A table of zeros. Throws BadInput if it and `extra_bytes` a position would not fit.
Table blank_table(Box box, u64 extra_bytes, const TableRequest& request);

/// Calls `visit` for 0..count-1 on the request's threads.
void in_parallel(const TableRequest& request, std::size_t count,
                 const std::function<void(std::size_t)>& visit);

/// Fills a table for a game in which every move lowers `rank`. Equal ranks are solved in parallel.
Table solve_by_rank(Box box, const TableRequest& request, const std::function<u64(u64 n)>& rank,
                    const std::function<u64(u64 n, const Table& known)>& solve);

}  // namespace everyn::games
