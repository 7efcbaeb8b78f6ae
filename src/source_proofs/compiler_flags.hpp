// The user's flags reach clang too, but clang takes some of GCC's without honouring them.
#pragma once

#include <optional>

#include "toolchain/compiler.hpp"

namespace everyn::source_proofs {

/// Those that stand in CC or CXX itself, as in `gcc -funsigned-char`.
Words flags_in_compiler(toolchain::Language language);

/// Names the first flag that is not known to mean the same to both compilers.
std::optional<std::string> unknown_flag_in(const Words& flags);

}  // namespace everyn::source_proofs
