// The meaning of the operations and helper functions of VEX's intermediate code.
#pragma once

#include "machine/addresses.hpp"

namespace everyn::machine {

using Operands = std::span<const Datum* const>;
using Operation = std::function<Datum(const Addresses&, Operands)>;

struct Meaning {
  Operation apply;          ///< Empty if it is not modelled, as floating point is not.
  bool only_moves = false;  ///< It copies bits and does not look at them.
};

/// By the name that VEX prints, such as "CmpGT16Sx8", and the width of its result. There is
/// one object for each name, in which a test can plant an error.
Meaning& meaning_of(const std::string& name, unsigned width);

}  // namespace everyn::machine
