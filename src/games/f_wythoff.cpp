// Lower one heap, or take j from both if the rounded-down ratio of the heaps stays the same.
#include "games/engine/heap_game.hpp"
#include "games/wythoff_pairs.hpp"

namespace everyn::games {
namespace {

struct FWythoff {
  Box box;
  Outcome valuation;

  explicit FWythoff(ParameterReader& parameters) : box(Box::read(parameters, 2, 640)) {}

  static void moves(Heaps& position, auto visit) {
    lower_one_heap(position, 2, visit);
    const u64 a = std::min(position[0], position[1]);
    const u64 b = std::max(position[0], position[1]);
    // The ratio only grows with j, so the first j that changes it ends the moves.
    for (u64 j = 1; j < a && (b - j) / (a - j) == b / a; ++j)
      visit_pair(position, position[0] - j, position[1] - j, visit);
  }

  static u64 closed_form(const Heaps& position) {
    const auto [a, b] = std::pair(position[0], position[1]);
    return static_cast<u64>(a == 0 || b == 0 ? a == b : is_wythoff_pair(a - 1, b - 1));
  }
};

}  // namespace

GameEntry f_wythoff() {
  return {"f-wythoff", "Wythoff's game, where taking from both keeps their ratio",
          "A move lowers one of two heaps, or lowers both equally if the rounded-down ratio of the "
          "larger to the smaller stays the same. The value is 1 at P-positions, which are (0,0) "
          "and those of Wythoff's game with 1 added to each heap.",
          "Ho, \"Variants of Wythoff's game translating its P-positions\"",
          make_game<HeapGame<FWythoff>>};
}

}  // namespace everyn::games
