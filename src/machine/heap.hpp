// Stands in for malloc, new and their like. The real ones hand out addresses that depend on all
// earlier calls, which would differ from input to input and make every pointer a large diagram.
#pragma once

#include "machine/machine.hpp"

namespace everyn::machine {

void hook_heap(Machine& machine);

}  // namespace everyn::machine
