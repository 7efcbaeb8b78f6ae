#pragma once

#include <string>

#include "model/mismatch.hpp"

namespace everyn::candidate {

/// The usual cause, where the first failure of the core edges has a well-known place.
std::optional<std::string> hint_for(const Mismatch& first);

}  // namespace everyn::candidate
