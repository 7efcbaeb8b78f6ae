// The order in which a function's blocks run. A block runs once all inputs that can reach it have
// arrived, and a loop runs until it is empty before anything after it. So paths that part meet
// again as early as they can, and their number never matters.
#pragma once

#include <vector>

#include "interpreter/ir.hpp"

namespace everyn::interpreter {

/// A block, or a loop with that block as its header.
struct Step {
  IrBlock block = nullptr;
  bool is_loop = false;
  std::vector<Step> body{};  ///< What follows the header in each round.

  /// The places, among the header's phis, of those that decide what the next round does. A counter
  /// that only counts is not one of them, so it cannot hide that a loop repeats.
  std::vector<std::size_t> steering{};
};

/// Throws NotModelled for a jump into the middle of a loop.
std::vector<Step> schedule_of(IrValue function);

}  // namespace everyn::interpreter
