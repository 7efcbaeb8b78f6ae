// Solutions of this puzzle fail in a few well-known ways, and the first failing N gives each away.
#pragma once

#include <string>

#include "coverage/mismatch.hpp"

namespace everyn::solutions {

/// The usual cause, if there is one. Where it fails tells something only among the core edges.
std::optional<std::string> hint_for(const Mismatch& first, bool is_core_edge);

}  // namespace everyn::solutions
