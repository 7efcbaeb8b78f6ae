// N as the first 64 variables of decision diagrams, the most significant first, and sets of N.
#pragma once

#include "proofs/proof.hpp"
#include "symbolic/word.hpp"

namespace everyn::proofs {

using symbolic::Bit;
using symbolic::Word;

/// N, and the set of N that a proof is about. Constraining N first keeps every later diagram as
/// small as the range allows.
struct Input {
  explicit Input(Range range);

  Word in_range;
  Word n;
};

u64 value_at(const Word& word, u64 n);

/// The regions that a sweep of the range would give.
std::vector<Region> regions_of(const Bit& failing, Range range, const Describe& describe);

/// The count, the smallest and the regions of the N in `failing`, which lie in the request's range.
Result result_of(std::vector<Conclusion> conclusions, const Word& failing, const Request& request,
                 const Describe& describe);

}  // namespace everyn::proofs
