// Puts a circuit's gates in the order in which they run, and gives each wire a slot of memory.
#pragma once

#include "formula/circuit.hpp"

namespace everyn::formula {

/// One wide gate, or small gates of one kind that follow each other, so that the kind is looked at
/// once for them all. No gate's outputs share a slot with its inputs.
template <class Place>
struct Step {
  GateKind kind;
  std::vector<Place> inputs{};
  std::vector<Place> outputs{};
};

/// The first slots hold the given wires, each under its own number.
struct Schedule {
  std::vector<Step<std::size_t>> steps;
  std::array<std::size_t, std::tuple_size_v<decltype(Circuit::outputs)>> outputs{};
  std::size_t slots = kGivenWires;
};

Schedule schedule_of(Circuit circuit);

}  // namespace everyn::formula
