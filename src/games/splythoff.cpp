// Wythoff's moves; also, if neither heap is empty, go to any split of their difference.
#include "games/engine/heap_game.hpp"

namespace everyn::games {
namespace {

// 1, 2, 4, 7, 13, ...: far enough for any heap below 2^32, with two terms to spare.
constexpr auto kTribonacci = [] {
  std::array<u64, 42> terms{1, 2, 4};
  for (std::size_t i = 3; i < terms.size(); ++i)
    terms[i] = terms[i - 1] + terms[i - 2] + terms[i - 3];
  return terms;
}();

struct Splythoff {
  Box box;
  Outcome valuation;

  explicit Splythoff(ParameterReader& parameters) : box(Box::read(parameters, 2, 160)) {}

  static void moves(Heaps& position, auto visit) {
    lower_one_heap(position, 2, visit);
    const auto [a, b] = std::pair(position[0], position[1]);
    if (a == 0 || b == 0) return;
    for (u64 j = 1; j <= std::min(a, b); ++j) visit_pair(position, a - j, b - j, visit);
    const u64 difference = std::max(a, b) - std::min(a, b);
    for (u64 c = 0; c <= difference; ++c) visit_pair(position, c, difference - c, visit);
  }

  // P-position number v+1, from v's greedy sum of terms with each moved one and two places up.
  static std::pair<u64, u64> pair_after(u64 v) {
    u64 one_up = 0;
    u64 two_up = 0;
    u64 rest = v;
    for (auto i = static_cast<std::size_t>(std::ranges::upper_bound(kTribonacci, v) -
                                           kTribonacci.begin());
         i-- > 0;) {
      if (kTribonacci[i] > rest) continue;
      rest -= kTribonacci[i];
      one_up += kTribonacci[i + 1];
      two_up += kTribonacci[i + 2];
    }
    return {two_up - one_up + 1, one_up + v + 2};
  }

  static u64 closed_form(const Heaps& position) {
    const std::pair<u64, u64> heaps = std::minmax(position[0], position[1]);
    if (heaps.first == 0) return static_cast<u64>(heaps.second == 0);
    u64 v = 0;  // the smaller heap of a pair grows with v, so bisect
    for (u64 bit = top_bit(heaps.first); bit != 0; bit /= 2)
      v += pair_after(v + bit).first <= heaps.first ? bit : 0;
    return static_cast<u64>(pair_after(v) == heaps);
  }
};

}  // namespace

GameEntry splythoff() {
  return {"splythoff", "Wythoff's game, where the difference may be split",
          "A move lowers one of two heaps, or both equally. If neither heap is empty, it may "
          "instead go to any split of their difference into two heaps. The value is 1 at "
          "P-positions, which follow from sums of Tribonacci numbers.",
          "arXiv 1904.08339", make_game<HeapGame<Splythoff>>};
}

}  // namespace everyn::games
