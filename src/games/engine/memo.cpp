#include "games/engine/memo.hpp"

#include <cstdlib>

#include "games/engine/table.hpp"
#include "os/resources.hpp"
#include "text/text.hpp"

namespace everyn::games {

Memo::Memo(Count positions, u64 depth, u64 answers_each) {
  constexpr u64 kMaxDepth = 4096;
  require_room(positions, answers_each, usable_memory(), "Choose a smaller size");
  if (depth > kMaxDepth) {
    throw BadInput(
        "the solver would search {} moves deep, and {} is the most. Choose a smaller size",
        grouped(depth), grouped(kMaxDepth));
  }
  bytes_ = static_cast<u64>(positions) * answers_each;
  // Unlike a vector, calloc() touches no page until it is used.
  cells_.reset(static_cast<std::uint8_t*>(std::calloc(bytes_, 1)), std::free);
  if (!cells_)
    throw BadInput("no memory is left for a table of {} bytes. Choose a smaller size",
                   grouped(bytes_));
}

}  // namespace everyn::games
