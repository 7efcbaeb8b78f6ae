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

/// As a value it is numerator * 2^32 + denominator.
struct Fraction {
  u64 numerator = 0;
  u64 denominator = 0;

  static Fraction unpacked(u64 value) { return {value >> 32U, value & low_mask(32)}; }

  /// In lowest terms. Both parts must be below 2^32, and the denominator above 0.
  [[nodiscard]] u64 packed() const;
};

/// A packed Fraction as "7/8". The value 0 is "0".
std::string fraction_text(u64 value);

/// Something that a table shows beside each value, such as what N stands for.
struct Column {
  std::string name;
  /// The text has no comma or quote. The function owns what it reads, as it may outlive its game.
  std::function<std::string(u64 n)> text;
};

struct Table {
  Box box;
  u64 first = 0;  ///< Entries below it are no positions.
  std::vector<std::uint32_t> values{};
  /// The upper 32 bits of each value. Empty for a game whose values need none.
  std::vector<std::uint32_t> high_halves{};
  /// Empty for a game in which every position is legal.
  std::vector<bool> illegal{};
  bool yes_or_no = false;
  bool fractions = false;  ///< Whether each value is a packed Fraction.

  /// Whether a value marks a P-position, or a solvable row. Null if the game has no such notion.
  bool (*marked)(u64 value) = nullptr;
  std::vector<std::pair<std::string, Count>> totals{};
  std::vector<Column> columns{};

  bool seeks_cycle = false;
  std::optional<Cycle> cycle{};

  [[nodiscard]] u64 at(u64 n) const {
    return values[n] | (high_halves.empty() ? 0 : u64{high_halves[n]} << 32U);
  }
  [[nodiscard]] bool is_position(u64 n) const {
    return n >= first && (illegal.empty() || !illegal[n]);
  }
  [[nodiscard]] bool is_marked(u64 n) const {
    return marked != nullptr && is_position(n) && marked(at(n));
  }

  /// Adds the number of marked positions as a total.
  void count_marked(const std::string& name);
};

struct TableRequest {
  u64 size = 0;
  unsigned threads = 1;
  u64 memory = kMaxU64;  ///< Bytes.
};

/// Throws BadInput, ending with `advice`, if a table would pass 2^32 positions or `memory` bytes.
void require_room(Count positions, u64 bytes_each, u64 memory, std::string_view advice);

/// A table of zeros. Throws BadInput if it and `extra_bytes` a position would not fit.
Table blank_table(Box box, u64 extra_bytes, const TableRequest& request);

/// Calls `visit` for 0..count-1 on the request's threads.
void in_parallel(const TableRequest& request, std::size_t count,
                 const std::function<void(std::size_t)>& visit);

/// Fills a table for a game in which every move lowers `rank`. Equal ranks are solved in parallel.
Table solve_by_rank(Box box, const TableRequest& request, const std::function<u64(u64 n)>& rank,
                    const std::function<u64(u64 n, const Table& known)>& solve);

}  // namespace everyn::games
