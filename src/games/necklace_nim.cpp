// The heaps lie in a row whose ends are clasped. A move takes from k neighbours, or from both ends.
#include "games/engine/heap_game.hpp"
#include "games/engine/heap_sets.hpp"

namespace everyn::games {
namespace {

struct NecklaceNim {
  Box box;
  u64 k;
  bool path;
  Outcome valuation;
  std::vector<HeapSet> sets = heap_sets(box, [this](HeapSet set) {
    const HeapSet ends = 1U | u64{1} << (box.heaps - 1);
    return set >> ctz(set) >> k == 0 || (set == ends && !path);
  });

  explicit NecklaceNim(ParameterReader& parameters)
      : box(Box::read(parameters,
                      parameters.number("heaps", 5, {3, kMaxHeaps}, "the number of heaps"), 11)),
        k(parameters.number("k", 3, {2, kMaxHeaps - 1}, "a move takes from k consecutive heaps")),
        path(parameters.flag("path", "1 forbids the move on the first and last heaps")) {
    if (k >= box.heaps) throw BadInput("-p k={}: k must be less than the {} heaps", k, box.heaps);
  }

  void moves(Heaps& position, auto visit) const { lower_a_set(position, sets, visit); }

  void require_closed_form() const {
    if (box.heaps > 2 * k) refuse_without_closed_form("necklace-nim with more than 2k heaps");
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    const auto heaps = box.used(position);
    const std::size_t rest = heaps.size() - k;
    u64 least_run = kMaxU64;
    for (std::size_t start = 1; start <= rest; ++start) {
      const u64 run = sum_of(heaps.subspan(start, k - 1));
      if (path && run == 0 && sum_of(heaps.first(start)) == sum_of(heaps.subspan(start))) return 1;
      least_run = std::min(least_run, run);
    }
    return static_cast<u64>(!path && std::min(heaps.front(), heaps.back()) == least_run &&
                            sum_of(heaps.first(rest)) == sum_of(heaps.last(rest)));
  }
};

}  // namespace

GameEntry necklace_nim() {
  return {
      "necklace-nim", "Take from k consecutive heaps, or from the first and last",
      "A move takes any amounts, at least one token in all, from k consecutive heaps or, unless "
      "path=1, from the first and last. The value is 1 at P-positions. There the first heaps-k "
      "heaps and the last heaps-k have equal sums, and the smaller end heap equals the least sum "
      "of k-1 consecutive inner heaps. With path=1, some k-1 consecutive inner heaps are empty, "
      "with equal sums on either side. No closed form is offered for more than 2k heaps.",
      "arXiv 2604.10364", make_game<HeapGame<NecklaceNim>>};
}

}  // namespace everyn::games
