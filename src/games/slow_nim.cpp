// Of k+1 heaps, take one token from each of exactly k.
#include "games/engine/heap_game.hpp"
#include "games/engine/heap_sets.hpp"

namespace everyn::games {
namespace {

struct SlowNim {
  u64 k;
  Box box;
  Outcome valuation;

  explicit SlowNim(ParameterReader& parameters)
      : k(parameters.number("k", 2, {2, kMaxHeaps - 1}, "a move takes from k of the k+1 heaps")),
        box(Box::read(parameters, k + 1, 160)) {}

  void moves(Heaps& position, auto visit) const {
    for (std::size_t spared = 0; spared <= k; ++spared) {
      Heaps next = position;
      bool legal = true;
      for (std::size_t i = 0; i <= k; ++i) legal &= i == spared || next[i]-- > 0;
      if (legal) visit(next);
    }
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    const u64 t = longest_play(box.used(position), k);
    const u64 s = sum_cut_to(box.used(position), t) % (2 * k);
    u64 odd = 0;
    for (const u64 heap : box.used(position)) odd += std::min(heap, t) % 2;
    return static_cast<u64>(s == k - 1 || (s < k - 1 ? odd <= s : odd + s <= 2 * (k - 1)));
  }
};

}  // namespace

GameEntry slow_nim() {
  return {"slow-nim", "Take one token from each of k of k+1 heaps",
          "There are k+1 heaps, and a move takes one token from each of exactly k. The value is 1 "
          "at P-positions. The closed form cuts the heaps to the length of the longest play, and "
          "then compares their sum modulo 2k with the number of odd ones.",
          "arXiv 2304.06498", make_game<HeapGame<SlowNim>>};
}

}  // namespace everyn::games
