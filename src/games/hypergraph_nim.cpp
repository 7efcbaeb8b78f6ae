// Lower exactly k heaps; with k = 0, any number of them but not all.
#include "games/engine/heap_game.hpp"
#include "games/engine/heap_sets.hpp"

namespace everyn::games {
namespace {

struct HypergraphNim {
  Box box;
  u64 k;
  Grundy valuation;
  std::vector<HeapSet> sets = heap_sets(
      box, [this](HeapSet set) { return k == 0 ? popcount(set) < box.heaps : popcount(set) == k; });

  explicit HypergraphNim(ParameterReader& parameters)
      : box(Box::read(parameters,
                      parameters.number("heaps", 3, {3, kMaxHeaps}, "the number of heaps"), 40)),
        k(parameters.number("k", 0, {0, kMaxHeaps},
                            "a move lowers exactly k heaps; 0 for any number but all")) {
    if (k > box.heaps) throw BadInput("-p k={}: there are only {} heaps to lower", k, box.heaps);
  }

  void moves(Heaps& position, auto visit) const { lower_a_set(position, sets, visit); }

  void require_closed_form() const {
    if (k != 0 && box.heaps > 2 * k)
      refuse_without_closed_form("hypergraph-nim with more than 2k heaps");
  }

  // With three heaps or more, a box has y < 2^23, so z is small.
  static u64 j_function(u64 m, u64 y, u64 u) {
    const u64 z = y * (y + 1) / 2 + 1;
    return m < z ? u : z - 1 + (m - z) % (y + 1);
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    const auto heaps = box.used(position);
    const u64 m = std::ranges::min(heaps);
    if (k == 0) return j_function(m, sum_of(heaps) - box.heaps * m, sum_of(heaps));
    if (box.heaps < 2 * k) return longest_play(heaps, k);
    Heaps above{};
    for (std::size_t i = 0; i < box.heaps; ++i) above[i] = position[i] - m;
    return j_function(m, longest_play(box.used(above), k), longest_play(heaps, k));
  }
};

}  // namespace

GameEntry hypergraph_nim() {
  return {"hypergraph-nim", "Lower exactly k heaps, or any number but all",
          "A move lowers exactly k heaps or, if k is 0, any number of them but not all. The value "
          "is G. Let u be the length of the longest play, m the least heap, and y the longest play "
          "once m is taken off each heap. With fewer than 2k heaps, G is u. With 2k heaps or k=0, "
          "let z be y(y+1)/2 + 1; G is u if m < z, and otherwise z - 1 + (m-z) % (y+1). No closed "
          "form is offered for a k above 0 with more than 2k heaps.",
          "arXiv 1504.06926", make_game<HeapGame<HypergraphNim>>};
}

}  // namespace everyn::games
