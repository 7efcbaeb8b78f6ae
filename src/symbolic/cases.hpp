// Splits a set of inputs by the value that a word has, as an address or the target of a jump needs.
#pragma once

#include "symbolic/word.hpp"

namespace everyn::symbolic {

struct Case {
  u64 value = 0;
  Word inputs;
};

struct Cases {
  std::vector<Case> known;  ///< Ascending, and disjoint.
  Word rest;                ///< The inputs that none of them has, as there are too many values.
};

/// Whether it is plainly a choice among a few constants.
bool is_pick(const Word& x, unsigned depth = 4);

/// For a word of up to 64 bits. A term may get cases that no input has.
Cases cases_of(const Word& x, const Word& care);

}  // namespace everyn::symbolic
