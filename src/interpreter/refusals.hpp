// A pass over the IR can mark an instruction as not modelled. That stops a proof only if some input
// reaches it.
#pragma once

#include "interpreter/ir.hpp"

namespace everyn::interpreter {

/// A call of a function whose name starts so is a refusal, and the rest names the construct.
inline constexpr std::string_view kRefusalPrefix = "everyn refuses ";

/// Puts such a call before the instruction.
void refuse_at(IrValue instruction, const std::string& construct, LLVMBuilderRef builder);

}  // namespace everyn::interpreter
