// How the value of a position follows from the values one move on.
//
// Each kind has `of(options)`, where options(visit) calls visit(value) for each move and may be
// called again, and `counts`, which says whether a value adds to the total.
#pragma once

#include <vector>

#include "base/bits.hpp"

namespace everyn::games {

/// 1 for P, where the player to move loses.
struct Outcome {
  static constexpr const char* kTotal = "p_positions";
  static constexpr bool kYesOrNo = true;
  bool misere = false;

  template <class Options>
  [[nodiscard]] u64 of(Options options) const {
    bool can_move = false;
    u64 reaches_p = 0;
    options([&](u64 value) {
      can_move = true;
      reaches_p |= value;
    });
    return static_cast<u64>(can_move ? reaches_p == 0 : !misere);
  }

  static bool counts(u64 value) { return value == 1; }
};

/// The least value that no move reaches.
struct Grundy {
  static constexpr const char* kTotal = "p_positions";
  static constexpr bool kYesOrNo = false;

  template <class Options>
  [[nodiscard]] u64 of(Options options) const {
    u64 seen = 0;
    u64 moves = 0;
    options([&](u64 value) {
      seen |= shift_left(1, value);
      ++moves;
    });
    return seen != kMaxU64 ? ctz(~seen) : large_mex(options, moves);
  }

  static bool counts(u64 value) { return value == 0; }

 private:
  // A window at a time, so that billions of moves need no more memory than a few.
  template <class Options>
  static u64 large_mex(Options options, u64 moves) {
    thread_local std::vector<bool> seen;
    const u64 window = std::min<u64>(moves + 1, u64{1} << 23U);
    for (u64 start = 0;; start += window) {
      seen.assign(window, false);
      options([&](u64 value) {
        if (value - start < window) seen[value - start] = true;
      });
      const auto gap = std::ranges::find(seen, false);
      if (gap != seen.end()) return start + static_cast<u64>(gap - seen.begin());
    }
  }
};

}  // namespace everyn::games
