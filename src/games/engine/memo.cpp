#include "games/engine/memo.hpp"

#include <cstdlib>

#include "games/engine/table.hpp"
#include "os/resources.hpp"
#include "text/text.hpp"

namespace everyn::games {

Memo::Memo(Count positions, u64 depth, u64 answers_each, std::string_view why) {
  constexpr u64 kMaxDepth = 4096;
  const std::string advice = fmt::format("{}{}Choose a smaller size", why, why.empty() ? "" : " ");
  require_room(positions, answers_each, usable_memory(), advice);
  if (depth > kMaxDepth) {
    throw BadInput("the solver would search {} moves deep, and {} is the most. {}", grouped(depth),
                   grouped(kMaxDepth), advice);
  }
  bytes_ = static_cast<u64>(positions) * answers_each;
  // Unlike a vector, calloc() touches no page until it is used.
  cells_.reset(static_cast<std::uint8_t*>(std::calloc(bytes_, 1)), std::free);
  if (!cells_)
    throw BadInput("no memory is left for a table of {} bytes. {}", grouped(bytes_), advice);
}

}  // namespace everyn::games
