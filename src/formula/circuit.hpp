// A formula as a circuit from the 64 bits of N, so that it can run on bit planes as the game does.
#pragma once

#include <array>
#include <optional>

#include "formula/expression.hpp"
#include "formula/gates.hpp"

namespace everyn::formula {

struct Circuit {
  std::vector<Gate> gates;  ///< Inputs come before their users. Some gates lead nowhere.
  std::size_t wires = kGivenWires;

  /// The six lowest bits of the value, and then whether it has any higher one.
  std::array<Wire, 7> outputs{};
};

/// Nothing if it would be huge, as for a division by a value that is not constant.
std::optional<Circuit> circuit_of(const Expression& expression);

}  // namespace everyn::formula
