// The Grundy values of a subtraction game, and the point from which they repeat.
#pragma once

#include <string>
#include <vector>

#include "games/engine/table.hpp"

namespace everyn::games {

inline constexpr u64 kMaxAmount = u64{1} << 20U;
inline constexpr std::size_t kMaxAmounts = 60;

/// The search for a period gives up after this many heaps, and holds two bytes for each.
inline constexpr u64 kMaxPeriodSteps = u64{1} << 26U;

struct SubtractionRules {
  std::vector<u64> amounts;  ///< Ascending.
  bool pass = false;         ///< Once in the game, at any heap above 0.
};

/// G for every heap. Once a window as long as the largest move recurs, all that follows does.
class Sequence {
 public:
  Sequence() = default;

  /// Nothing if no window recurs within `max_steps` heaps.
  static std::optional<Sequence> find(const SubtractionRules& rules,
                                      u64 max_steps = kMaxPeriodSteps);

  [[nodiscard]] u64 at(u64 heap) const { return static_cast<u64>(values_[cycle_.fold(heap)]); }

  /// The least period, and the least preperiod.
  [[nodiscard]] Cycle cycle() const { return cycle_; }

 private:
  Sequence(std::string values, u64 start, u64 period);

  std::string values_;
  Cycle cycle_;
};

/// Throws BadInput if there is none within the cap.
Sequence require_sequence(const SubtractionRules& rules);

Table subtraction_table(const SubtractionRules& rules, const TableRequest& request);

std::vector<u64> read_amounts(ParameterReader& parameters, const std::string& otherwise);

}  // namespace everyn::games
