// strcmp and its like promise only the sign of their result. One build gives a difference of bytes
// and another 1 or -1, so a proof may rest on nothing else.
#pragma once

#include "interpreter/ir.hpp"

namespace everyn::interpreter {

/// Puts a refusal before each use of such a result that could tell more than its sign. Variables
/// must be in registers already, as a result that goes into memory is not followed.
void refuse_sizes_of_orders(LLVMModuleRef module, LLVMBuilderRef builder);

}  // namespace everyn::interpreter
