// Loads and stores as the code makes them: at addresses that may depend on the input, and that may
// be wrong. The inputs for which they are wrong leave the state, with a fault.
#pragma once

#include "machine/process.hpp"

namespace everyn::machine {

Datum load(Process& process, State& state, const Datum& address, unsigned bytes);
void store(Process& process, State& state, const Datum& address, const Datum& datum);

/// The datum of the case that `word` selects. There is one for each case, and at least one.
Datum pick(const Word& word, std::span<const Case> cases, std::span<const Datum> data);

/// Whether a block of the heap is allocated.
Word is_alive(Process& process, State& state, const Region& block, const Word& inputs);

}  // namespace everyn::machine
