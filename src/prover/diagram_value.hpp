// Values whose bits are decision diagrams. They are canonical, so the interpreter always knows
// whether any input takes a path, and a loop can run until none is left in it.
#pragma once

#include "proof/circuits.hpp"
#include "prover/value.hpp"

namespace everyn::prover {

/// A constant, if all of the bits are.
Value value_of(proof::circuit::Bits bits);

proof::circuit::Bits bits_of(const Value& value);

}  // namespace everyn::prover
