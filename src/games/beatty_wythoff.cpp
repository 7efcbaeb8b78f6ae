// A variant of Wythoff's game whose P-positions are the Beatty pairs of a square root.
#include "games/engine/arithmetic.hpp"
#include "games/engine/heap_game.hpp"
#include "games/wythoff_pairs.hpp"

namespace everyn::games {
namespace {

struct BeattyWythoff {
  u64 square;
  u64 d = isqrt(square);
  Box box;
  Outcome valuation;

  explicit BeattyWythoff(ParameterReader& parameters)
      : square(parameters.number("square", 7, {5, u64{1} << 32U},
                                 "B(n) is isqrt(n*n*square); no perfect square")),
        box(Box::read(parameters, 2, 400)) {
    if (d * d == square) {
      throw BadInput("-p square={}: that is a perfect square, and its root must be irrational",
                     square);
    }
  }

  // How many of B(1), B(2), ... are at most x. A heap is below 2^32, so (x+1)^2 - 1 fits.
  [[nodiscard]] u64 terms_up_to(u64 x) const { return isqrt(x * (x + 2) / square); }

  // The n with B(n) = x, or 0 if there is none.
  [[nodiscard]] u64 index_of(u64 x) const {
    const u64 n = terms_up_to(x);
    return n * n * square >= x * x ? n : 0;
  }

  void moves(Heaps& position, auto visit) const {
    lower_one_heap(position, 2, visit);
    if (index_of(position[0]) == 0 && index_of(position[1]) == 0)
      lower_both_heaps(position, d, visit);
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    const auto [smaller, larger] = std::minmax(position[0], position[1]);
    if (larger == 0) return 1;
    const u64 n = index_of(larger);
    return static_cast<u64>(n != 0 && smaller - terms_up_to(smaller) == n &&
                            index_of(smaller) == 0);
  }
};

}  // namespace

GameEntry beatty_wythoff() {
  return {"beatty-wythoff", "Wythoff's game, bent to fit the multiples of a square root",
          "Let B(n) be isqrt(n*n*square). A move lowers one of two heaps. If neither heap is a "
          "B(n), it may instead lower both by amounts that differ by less than B(1). The value is "
          "1 at P-positions, which are (0,0) and, for n >= 1, B(n) paired with the n-th positive "
          "integer that is no B.",
          "Fraenkel and Larsson, \"Take-away games on Beatty's theorem\"",
          make_game<HeapGame<BeattyWythoff>>};
}

}  // namespace everyn::games
