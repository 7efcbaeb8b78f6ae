// Lower one heap, or take s, t > 0 from both with s = t modulo m.
#include "games/engine/heap_game.hpp"
#include "games/wythoff_pairs.hpp"

namespace everyn::games {
namespace {

struct ModularWythoff {
  u64 m;
  Box box;
  Outcome valuation;

  explicit ModularWythoff(ParameterReader& parameters)
      : m(parameters.number("m", 5, {1, u64{1} << 32U}, "the modulus")),
        box(Box::read(parameters, 2, 256)) {}

  void moves(Heaps& position, auto visit) const {
    lower_one_heap(position, 2, visit);
    const auto [a, b] = std::pair(position[0], position[1]);
    for (u64 least = 1; least <= std::min({a, b, m}); ++least) {
      for (u64 s = least; s <= a; s += m) {
        for (u64 t = least; t <= b; t += m) visit_pair(position, a - s, b - t, visit);
      }
    }
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    return static_cast<u64>(std::min(position[0], position[1]) < m &&
                            is_wythoff_pair(position[0], position[1]));
  }
};

}  // namespace

GameEntry modular_wythoff() {
  return {
      "modular-wythoff", "Lower one heap, or both by amounts equal modulo m",
      "A move lowers one of two heaps, or lowers both by amounts that are equal modulo m. The "
      "value is 1 at P-positions, which are those of Wythoff's game whose smaller heap is below m.",
      "arXiv 1608.01025", make_game<HeapGame<ModularWythoff>>};
}

}  // namespace everyn::games
