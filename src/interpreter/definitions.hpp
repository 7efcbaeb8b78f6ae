// Definitions that change the user's build even if no call in clang's IR reaches them.
#pragma once

#include "interpreter/ir.hpp"

namespace everyn::interpreter {

/// Throws NotModelled for assembly outside a function, and for a definition of a function of the C
/// library that compilers know. They may compute such a call themselves, or add calls of it.
void refuse_hidden_effects(LLVMModuleRef module);

}  // namespace everyn::interpreter
