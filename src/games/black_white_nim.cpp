// Nim on two heaps, of which one must always be a multiple of k.
#include "games/engine/heap_game.hpp"

namespace everyn::games {
namespace {

struct BlackWhiteNim {
  u64 k;
  Box box;
  Outcome valuation;

  explicit BlackWhiteNim(ParameterReader& parameters)
      : k(parameters.number("k", 3, {2, u64{1} << 32U}, "a position is legal if k divides a heap")),
        box(Box::read(parameters, 2, 768)) {}

  [[nodiscard]] bool legal(const Heaps& position) const {
    return position[0] % k == 0 || position[1] % k == 0;
  }

  static void moves(Heaps& position, auto visit) { lower_one_heap(position, 2, visit); }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    const auto [smaller, larger] = std::minmax(position[0], position[1]);
    if (larger == 0) return 1;
    const u64 n = larger / k;
    return static_cast<u64>(larger % k == 0 && smaller == n + (n - 1) / (k - 1));
  }
};

}  // namespace

GameEntry black_white_nim() {
  return {
      "black-white-nim", "Nim on two heaps, one of which k must divide",
      "A move lowers one of two heaps, and a position is legal only if k divides a heap. The value "
      "is 1 at P-positions, which are (0,0) and the pairs {n + (n-1)/(k-1), kn} for n >= 1.",
      "arXiv 1108.1679", make_game<HeapGame<BlackWhiteNim>>};
}

}  // namespace everyn::games
