// Take 1..k from a largest heap; k = 0 sets no bound.
#include <numeric>

#include "games/engine/heap_game.hpp"

namespace everyn::games {
namespace {

struct GreedyNim {
  Box box;
  u64 k;
  Outcome valuation;

  explicit GreedyNim(ParameterReader& parameters)
      : box(Box::read(parameters,
                      parameters.number("heaps", 3, {1, kMaxHeaps}, "the number of heaps"), 80)),
        k(parameters.number("k", 0, {0, u64{1} << 62U},
                            "the most that a move takes; 0 for no bound")),
        valuation{parameters.flag("misere", "1 makes the last move lose")} {}

  void moves(Heaps& position, auto visit) const {
    const u64 largest = std::ranges::max(position);
    for (u64& heap : position) {
      if (heap != largest) continue;
      for (heap = k == 0 ? 0 : largest - std::min(k, largest); heap < largest; ++heap)
        visit(position);
    }
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    if (k >= 2) return static_cast<u64>(bounded_is_p(position));
    const auto heaps = box.used(position);
    if (k == 1)
      return static_cast<u64>((std::accumulate(heaps.begin(), heaps.end(), u64{0}) % 2 == 1) ==
                              valuation.misere);
    const u64 largest = std::ranges::max(heaps);
    const bool odd = largest > 0 && std::ranges::count(heaps, largest) % 2 == 1;
    return static_cast<u64>(odd == (valuation.misere && largest <= 1));
  }

  [[nodiscard]] bool bounded_is_p(Heaps x) const {
    std::ranges::sort(std::span(x).first(box.heaps), std::greater());
    const u64 d = (x[0] - x[1]) % (k + 1);
    const u64 e = (x[1] - x[2]) % (k + 1);
    const bool odd_beta = x[2] > 0 && std::count(x.begin() + 2, x.end(), x[2]) % 2 == 1;
    if (valuation.misere && x[2] <= 1) {
      const u64 r1 = x[0] % (k + 1);
      const u64 r2 = x[1] % (k + 1);
      return odd_beta || r2 >= 2 ? d == 0 : r1 + r2 == 1;
    }
    if (odd_beta && e == 0) return d == k;
    if (odd_beta && e == k) return d == 1;
    return d == 0;
  }
};

}  // namespace

GameEntry greedy_nim() {
  return {
      "greedy-nim", "Take up to k from a largest heap",
      "A move takes 1..k from a largest heap, or any amount if k is 0. The value is 1 at "
      "P-positions. With no bound and normal play, these have an even number of largest heaps or "
      "no tokens. With a bound they follow from the gaps between the largest heaps, modulo k+1.",
      "arXiv 2506.04657", make_game<HeapGame<GreedyNim>>};
}

}  // namespace everyn::games
