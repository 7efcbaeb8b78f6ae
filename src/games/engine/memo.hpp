// The memory of a recursive solver that serves as a sweep's simulator. It fills as positions are
// asked for, so a sweep starts at once, can stop at any time, and solves no more than its range
// needs. All threads share it without locks: two that solve the same position store the same value.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/contract.hpp"
#include "base/stop.hpp"
#include "base/types.hpp"

namespace everyn::games {

class Memo {
 public:
  /// Room for `answers_each` values at each position, for a search that goes at most `depth` moves
  /// deep. Throws BadInput if memory or a thread's stack could not hold that. `why` is a
  /// sentence for that error, if the solver has more positions than the box that was asked for.
  Memo(Count positions, u64 depth, u64 answers_each = 1, std::string_view why = "");

  [[nodiscard]] u64 bytes() const { return bytes_; }

  /// The value under `key`. If there is none yet, solve() gives it; it must be below 255.
  template <class Solve>
  [[nodiscard]] u64 recall(u64 key, const StopToken& stop, Solve solve) const {
    ensure(key < bytes_, "a solver stays in its table");
    const std::atomic_ref cell(cells_.get()[key]);
    if (const u64 stored = cell.load(std::memory_order_relaxed); stored != 0) return stored - 1;
    stop.poll();
    const u64 value = solve();
    ensure(value < 255, "a solver's value fits in its table");
    cell.store(static_cast<std::uint8_t>(value + 1), std::memory_order_relaxed);
    return value;
  }

 private:
  u64 bytes_ = 0;
  std::shared_ptr<std::uint8_t> cells_;
};

}  // namespace everyn::games
