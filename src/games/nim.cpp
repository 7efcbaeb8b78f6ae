// Lower one heap.
#include "games/engine/heap_game.hpp"

namespace everyn::games {
namespace {

struct Nim {
  Box box;
  Outcome valuation;

  explicit Nim(ParameterReader& parameters)
      : box(Box::read(parameters,
                      parameters.number("heaps", 3, {1, kMaxHeaps}, "the number of heaps"), 96)),
        valuation{parameters.flag("misere", "1 makes the last move lose")} {}

  void moves(Heaps& position, auto visit) const { lower_one_heap(position, box.heaps, visit); }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    u64 nim_sum = 0;
    u64 any = 0;
    for (const u64 heap : box.used(position)) {
      nim_sum ^= heap;
      any |= heap;
    }
    return static_cast<u64>(nim_sum == (valuation.misere && any <= 1 ? 1U : 0U));
  }
};

}  // namespace

GameEntry nim() {
  return {"nim", "Lower one heap; P when the XOR is 0",
          "A move lowers one heap. The value is 1 at P-positions, where the XOR of the heaps is 0. "
          "In misere play that XOR must be 1 instead if no heap is above 1.",
          "classic", make_game<HeapGame<Nim>>};
}

}  // namespace everyn::games
