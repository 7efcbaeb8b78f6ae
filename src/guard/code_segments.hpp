// Where the code of the program and of its shared libraries lies in memory.
#pragma once

#include "base/types.hpp"

namespace everyn {

/// The addresses of the code of the executable itself.
Range code_of_program();

/// The addresses of the code of the executable or library that holds `function`.
Range code_around(const void* function);

/// Where a thread was when a signal came. `context` is a handler's third argument.
u64 interrupted_address(const void* context);

}  // namespace everyn
