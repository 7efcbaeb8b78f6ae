// The functions that code calls when it has failed: those of the C and C++ libraries, such as
// abort, and those that the compiler's sanitizers call. The build with sanitizers is linked with
// empty functions in place of their runtime, and what that would do is done here.
#pragma once

#include "machine/machine.hpp"

namespace everyn::machine {

void hook_failures(Machine& machine);

}  // namespace everyn::machine
