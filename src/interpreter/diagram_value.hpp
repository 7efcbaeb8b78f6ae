// Values whose bits are decision diagrams. They are canonical, so the interpreter always knows
// whether any input takes a path, and a loop can run until none is left in it.
#pragma once

#include "interpreter/value.hpp"
#include "proofs/circuits.hpp"

namespace everyn::interpreter {

/// A constant, if all of the bits are.
Value value_of(proofs::circuit::Bits bits);

proofs::circuit::Bits bits_of(const Value& value);

}  // namespace everyn::interpreter
