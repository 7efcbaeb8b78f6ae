// clang marks where most variables' blocks begin and end, but not for a compound literal, nor for a
// variable that a jump can pass or that follows a label. The interpreter would keep such a variable
// alive, with its value, until its function returns. So each use that could tell is refused.
#pragma once

#include "interpreter/ir.hpp"

namespace everyn::interpreter {

/// Puts a refusal before each such use. It needs the names that clang gives to values.
void refuse_unscoped_uses(IrValue function, LLVMBuilderRef builder);

}  // namespace everyn::interpreter
