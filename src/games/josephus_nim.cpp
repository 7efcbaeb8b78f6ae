// With W = a-2b: take t >= 1 from a if 2t <= W, or from b if -4t <= W.
#include "games/engine/heap_game.hpp"

namespace everyn::games {
namespace {

struct JosephusNim {
  Box box;
  Grundy valuation;

  explicit JosephusNim(ParameterReader& parameters) : box(Box::read(parameters, 2, 640)) {}

  static void moves(Heaps& position, auto visit) {
    const auto [a, b] = std::pair(position[0], position[1]);
    for (u64 t = 1; 2 * t + 2 * b <= a; ++t) visit_pair(position, a - t, b, visit);
    for (u64 t = b; t >= 1 && 2 * b <= a + 4 * t; --t) visit_pair(position, a, b - t, visit);
  }

  static u64 closed_form(const Heaps& position) {
    const auto [a, b] = std::pair(position[0], position[1]);
    if (a < 2 * b) return a / 2 + 64 - clz(b - a / 2);
    const u64 v = a - b + 1;
    return v >> (ctz(v) + 1);
  }
};

}  // namespace

GameEntry josephus_nim() {
  return {"josephus-nim", "Two heaps of weights 1 and -2; G solves the Josephus problem",
          "With heaps a and b, let W be a-2b. A move takes t from a if 2t <= W, or from b if -4t "
          "<= W. The value is G. It is a/2 + bit_width(b - a/2) if W < 0, and otherwise half the "
          "odd part of a-b+1, rounded down.",
          "arXiv 2312.02477", make_game<HeapGame<JosephusNim>>};
}

}  // namespace everyn::games
