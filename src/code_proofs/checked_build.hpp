// A second build of a source, by the same compiler, with no optimiser and with its sanitizers. In
// it undefined behaviour is a branch to a call, which a proof can follow. It is never really run.
#pragma once

#include "toolchain/build.hpp"

namespace everyn::code_proofs {

struct CheckedBuild {
  Path executable{};
  std::string problem{};  ///< Why there is none.
};

/// `name` tells it from others in the folder.
CheckedBuild checked_build(const toolchain::Recipe& recipe, const std::string& name,
                           const process::ScratchFolder& scratch);

}  // namespace everyn::code_proofs
