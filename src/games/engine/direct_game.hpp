// Makes a sweep and a table for a claim whose simulator gives the true value of each N: it plays N
// to the end, or asks a solver. Nothing rests on the formula at another N, so any range is settled.
#pragma once

#include "games/engine/game.hpp"

namespace everyn::games {

/// What the simulator finds for one N.
struct Played {
  u64 value = 0;
  std::array<u64, kMaxTotals> totals{};  ///< What N adds to each.
  std::optional<u64> formula_a{};        ///< What a formula sees as `a`, if that is not a heap.
};

/// What the engine needs to know of such a claim, besides how to play it.
struct DirectShape {
  std::vector<std::string> totals;
  std::optional<Range> open_domain{};  ///< For a claim that has no box.
  bool yes_or_no = false;
  bool fractions = false;
  /// Which values the first total counts, if it counts values. A table marks them.
  bool (*marked)(u64 value) = nullptr;
  u64 solver_bytes = 0;  ///< Memory that a table cannot have.
};

class DirectGame : public Game {
 public:
  [[nodiscard]] ClaimInfo info() const final;
  [[nodiscard]] std::unique_ptr<Checker> checker(const UserFormula* user_formula) const final;
  [[nodiscard]] Table solve(const TableRequest& request) const final;

 protected:
  [[nodiscard]] virtual DirectShape shape() const = 0;

  /// The simulator, which must not use the closed form. Many threads call it at once.
  [[nodiscard]] virtual Played play(u64 n, const StopToken& stop) const = 0;
  [[nodiscard]] virtual u64 closed_form(u64 n, const StopToken& stop) const = 0;

  /// What a failing N stands for, if it is more than a number.
  [[nodiscard]] virtual std::optional<Annotation> describe(u64 /*n*/) const { return std::nullopt; }

  /// What a table shows beside each value.
  [[nodiscard]] virtual std::vector<Column> columns() const { return {}; }
};

}  // namespace everyn::games
