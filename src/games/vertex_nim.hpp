// Nim on a circuit: the players lower the heaps in cyclic order, and skip those that are empty.
#pragma once

#include "games/engine/box.hpp"
#include "games/engine/memo.hpp"

namespace everyn::games {

/// The heap whose turn it is comes first in a position. A move sends it to the back, which in a
/// position's number is the highest digit.
class CircuitSolver {
 public:
  /// Throws BadInput if the box is too large. For `why`, see Memo.
  explicit CircuitSolver(Box box, std::string_view why = "")
      : box_(box),
        memo_(box.positions(), box.heaps * (box.size - 1), 1, why),
        back_place_(static_cast<u64>(box.positions() / box.size)) {}

  [[nodiscard]] bool is_p(const Heaps& position, const StopToken& stop) const {
    return by_the_rules(box_.number(position), stop) == 1;
  }

  [[nodiscard]] u64 bytes() const { return memo_.bytes(); }

 private:
  [[nodiscard]] u64 by_the_rules(u64 n, const StopToken& stop) const;

  Box box_;
  Memo memo_;
  u64 back_place_;
};

}  // namespace everyn::games
