// A proof reads the source as clang does, and a replay is only a sample. So there is no decision on
// a source of which the user's compiler may make another program.
#pragma once

#include "source_proofs/user_lines.hpp"

namespace everyn::source_proofs {

// Each returns the construct and its line, or nothing.

/// A conditional that the user's compiler takes another way, or a name whose value is the
/// compiler's own. It runs that compiler only if the user's files have a conditional.
std::optional<std::string> compiler_test_in(const UserLines& by_clang, const toolchain::Unit& unit,
                                            const process::ScratchFolder& scratch);

/// An attribute or a pragma that is not known to mean the same to both compilers and to the proof.
std::optional<std::string> extension_in(const UserLines& by_clang);

}  // namespace everyn::source_proofs
