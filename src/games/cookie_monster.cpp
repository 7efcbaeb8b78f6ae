// Take the same amount from each heap of a set, which by default must have an odd size.
#include "games/engine/heap_game.hpp"
#include "games/engine/heap_sets.hpp"
#include "games/wythoff_pairs.hpp"

namespace everyn::games {
namespace {

struct CookieMonster {
  Box box;
  bool odd;
  Outcome valuation;
  std::vector<HeapSet> sets =
      heap_sets(box, [this](HeapSet set) { return !odd || popcount(set) % 2 == 1; });

  explicit CookieMonster(ParameterReader& parameters)
      : box(Box::read(parameters,
                      parameters.number("heaps", 3, {1, kMaxHeaps}, "the number of heaps"), 96)),
        odd(parameters.number("odd", 1, {0, 1}, "1 allows only sets of odd size") == 1) {}

  void moves(Heaps& position, auto visit) const { lower_a_set_equally(position, sets, visit); }

  void require_closed_form() const {
    if (!odd && box.heaps > 2)
      refuse_without_closed_form(fmt::format("cookie-monster with odd=0 and {} heaps", box.heaps));
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    if (!odd && box.heaps == 2) return static_cast<u64>(is_wythoff_pair(position[0], position[1]));
    u64 nim_sum = 0;
    for (const u64 heap : box.used(position)) nim_sum ^= heap;
    return static_cast<u64>(nim_sum == 0);
  }
};

}  // namespace

GameEntry cookie_monster() {
  return {"cookie-monster", "Take the same amount from each heap of a set",
          "A move takes the same amount from each heap of any set; with odd=1, the set must have "
          "an odd size. The value is 1 at P-positions. With odd=1 they are those of Nim, where the "
          "XOR of the heaps is 0. With odd=0, two heaps are Wythoff's game, and no closed form is "
          "offered for three or more.",
          "arXiv 1407.1533", make_game<HeapGame<CookieMonster>>};
}

}  // namespace everyn::games
