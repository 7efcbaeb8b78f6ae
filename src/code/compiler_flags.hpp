// The user's flags reach clang too, but clang takes some of GCC's without honouring them.
#pragma once

#include <optional>

#include "candidate/native_source.hpp"

namespace everyn::code {

/// Those that stand in CC or CXX itself, as in `gcc -funsigned-char`.
candidate::Words flags_in_compiler(candidate::Language language);

/// Names the first flag that is not known to mean the same to both compilers.
std::optional<std::string> unknown_flag_in(const candidate::Words& flags);

}  // namespace everyn::code
