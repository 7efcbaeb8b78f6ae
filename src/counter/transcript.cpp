#include "counter/transcript.hpp"

#include <fmt/format.h>

#include "counter/rules.hpp"
#include "text/text.hpp"

namespace everyn::counter {

std::string transcript(u64 n) {
  std::string text = fmt::format("The counter starts at {}.\n", n);
  const std::size_t width = fmt::to_string(n).size();
  u64 turn = 0;
  const u64 moves = simulate(n, [&](u64 counter) {
    const u64 next = Move()(counter);
    ++turn;
    const std::string action = counter == top_bit(counter)
                                   ? "halves it"
                                   : fmt::format("takes 2^{}", ctz(top_bit(counter)));
    text += fmt::format("  {:>2}. {:<7} {:<10}  {:>{}} -> {}\n", turn, player_name(turn % 2),
                        action, counter, width, next);
    return next;
  });
  return text + fmt::format("{} wins after {}. The closed form popcount(N-1) gives {}.\n",
                            player_name(moves % 2), counted(moves, "move"), closed_form(n));
}

}  // namespace everyn::counter
