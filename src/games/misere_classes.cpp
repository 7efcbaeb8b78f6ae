// Which Nim positions can stand for each other in every misere sum. There are infinitely many sums,
// but a recursive test on the two positions' options decides it, and the simulator runs that test.
#include "games/engine/direct_game.hpp"
#include "games/engine/heap_sets.hpp"
#include "games/engine/memo.hpp"

namespace everyn::games {
namespace {

class MisereClasses final : public DirectGame {
 public:
  explicit MisereClasses(ParameterReader& parameters)
      : box_(Box::read(parameters,
                       2 * parameters.number("heaps", 2, {1, kMaxHeaps / 2},
                                             "the number of heaps in each of the two positions"),
                       56)),
        pairs_(box_.positions(), box_.heaps * (box_.size - 1), 2),
        half_{box_.heaps / 2, box_.size},
        halves_(static_cast<u64>(half_.positions())),
        outcomes_(halves_, half_.heaps * (half_.size - 1)) {}

  [[nodiscard]] Box box() const override { return box_; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {"equal_pairs"},
            .yes_or_no = true,
            .marked = [](u64 value) { return value == 1; },
            .solver_bytes = pairs_.bytes() + outcomes_.bytes()};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    const auto value = static_cast<u64>(test(Relation::equal, n % halves_, n / halves_, stop));
    return {value, {value}};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& /*stop*/) const override {
    return static_cast<u64>(class_of(n % halves_) == class_of(n / halves_));
  }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    const Heaps position = box_.position(n);
    const auto heaps = box_.used(position);
    return position_annotation(heaps,
                               fmt::format("heaps {} and {}", tuple_text(heaps.first(half_.heaps)),
                                           tuple_text(heaps.last(half_.heaps))));
  }

 private:
  enum class Relation : std::uint8_t { equal, linked };

  // Here g and h are the numbers of positions in `half_`.
  template <class Holds>
  [[nodiscard]] bool any_option(u64 g, Holds holds) const {
    for (u64 place = 1; place <= g; place *= half_.size) {
      for (u64 take = g / place % half_.size; take > 0; --take) {
        if (holds(g - take * place)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool is_misere_p(u64 g, const StopToken& stop) const {
    return 1 == outcomes_.recall(g, stop, [&] {
      return static_cast<u64>(g != 0 &&
                              !any_option(g, [&](u64 next) { return is_misere_p(next, stop); }));
    });
  }

  // Two positions have one relation if no option of either has the other relation to the other.
  [[nodiscard]] bool test(Relation relation, u64 g, u64 h, const StopToken& stop) const {
    if (relation == Relation::equal && (g == 0 || h == 0) && is_misere_p(g + h, stop)) return false;
    const Relation other = relation == Relation::equal ? Relation::linked : Relation::equal;
    return !any_option(g, [&](u64 next) { return recalled(other, next, h, stop); }) &&
           !any_option(h, [&](u64 next) { return recalled(other, next, g, stop); });
  }

  // Both relations are symmetric. The option comes first, so that one search reads nearby cells.
  [[nodiscard]] bool recalled(Relation relation, u64 g, u64 h, const StopToken& stop) const {
    const u64 key = 2 * (g + h * halves_) + static_cast<u64>(relation);
    return 1 ==
           pairs_.recall(key, stop, [&] { return static_cast<u64>(test(relation, g, h, stop)); });
  }

  // The parity of the total, and the heaps rounded down to even, in order.
  [[nodiscard]] std::pair<u64, Heaps> class_of(u64 g) const {
    Heaps heaps = half_.position(g);
    const u64 parity = sum_of(half_.used(heaps)) % 2;
    for (u64& heap : heaps) heap -= heap % 2;
    std::ranges::sort(std::span(heaps).first(half_.heaps));
    return {parity, heaps};
  }

  Box box_;
  Memo pairs_;
  Box half_;
  u64 halves_;
  Memo outcomes_;
};

}  // namespace

GameEntry misere_classes() {
  return {"misere-classes", "Which Nim positions are interchangeable in misere sums",
          "N is two Nim positions, g and h. The value is 1 if they are equal, which means "
          "interchangeable in every misere sum of impartial games. They are equal if no option of "
          "either is linked to the other and, if one is empty, the other is no misere P-position. "
          "They are linked if no option of either equals the other. The closed form is that their "
          "totals have the same parity, and their heaps above 1, each rounded down to even, are "
          "the same multiset.",
          "arXiv 1506.02261", make_game<MisereClasses>};
}

}  // namespace everyn::games
