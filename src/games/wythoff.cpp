// Lower one heap, or take s, t > 0 from both with |s-t| < d.
#include "games/engine/heap_game.hpp"
#include "games/wythoff_pairs.hpp"

namespace everyn::games {
namespace {

struct Wythoff {
  u64 d;
  Box box;
  Outcome valuation;

  explicit Wythoff(ParameterReader& parameters)
      : d(parameters.number("d", 1, {1, u64{1} << 32U},
                            "the amounts taken from both heaps differ by less than d")),
        box(Box::read(parameters, 2, 512)) {}

  void moves(Heaps& position, auto visit) const {
    lower_one_heap(position, 2, visit);
    lower_both_heaps(position, d, visit);
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    return static_cast<u64>(is_wythoff_pair(position[0], position[1], d));
  }
};

}  // namespace

GameEntry wythoff() {
  return {"wythoff", "Lower one heap, or both by nearly equal amounts",
          "A move lowers one of two heaps, or lowers both by amounts that differ by less than d. "
          "The value is 1 at P-positions, which are the pairs {A, A + d*i} with A = (i*(2-d) + "
          "isqrt(i*i*(d*d+4))) / 2.",
          "classic", make_game<HeapGame<Wythoff>>};
}

}  // namespace everyn::games
