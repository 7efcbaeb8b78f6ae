// One Counter game written out for people, so that they can follow it by hand.
#pragma once

#include <string>

#include "base/types.hpp"

namespace everyn::counter {

/// The game from N, a line for each move, and who wins.
std::string transcript(u64 n);

}  // namespace everyn::counter
