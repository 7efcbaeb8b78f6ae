// Sorting by moving segments. Another move undoes each one, so a search outward from the sorted
// order finds all that three moves sort. From any other permutation, a short search looks for
// those.
#include <numeric>

#include "games/engine/direct_game.hpp"

namespace everyn::games {
namespace {

class CutAndPaste final : public DirectGame {
 public:
  explicit CutAndPaste(ParameterReader& parameters)
      : length_(parameters.number("length", 8, {1, kMaxLength}, "the length of the permutations")) {
    for (u64 factor = 2; factor <= length_; ++factor) count_ *= factor;
  }

  [[nodiscard]] Box box() const override { return {1, count_}; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {
        .totals = {"within_1", "within_2", "within_3"}, .yes_or_no = true, .solver_bytes = count_};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    std::call_once(searched_, [this] { search_outward(); });
    const u64 distance = distances_[n];
    return {static_cast<u64>(sorts(n, 2 * length_ / 3, stop)),
            {static_cast<u64>(distance <= 1), static_cast<u64>(distance <= 2),
             static_cast<u64>(distance <= 3)}};
  }

  [[nodiscard]] u64 closed_form(u64 /*n*/, const StopToken& /*stop*/) const override { return 1; }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    const Order order = order_at(n);
    const std::vector<u64> items(order.begin(), order.begin() + length_);
    return position_annotation(items, "permutation " + tuple_text(items));
  }

 private:
  static constexpr u64 kMaxLength = 10;
  static constexpr std::uint8_t kNear = 3;
  using Order = std::array<std::uint8_t, kMaxLength>;

  // N counts the permutations of 0..length-1 in lexicographic order.
  [[nodiscard]] u64 rank_of(const Order& order) const {
    u64 rank = 0;
    for (u64 i = 0; i < length_; ++i) {
      rank *= length_ - i;
      for (u64 j = i + 1; j < length_; ++j) rank += static_cast<u64>(order[j] < order[i]);
    }
    return rank;
  }

  [[nodiscard]] Order order_at(u64 rank) const {
    Order order{};
    for (u64 placed = 1; placed <= length_; rank /= placed++) {
      const u64 i = length_ - placed;
      order[i] = static_cast<std::uint8_t>(rank % placed);
      for (u64 j = i + 1; j < length_; ++j) {
        if (order[j] >= order[i]) ++order[j];
      }
    }
    return order;
  }

  // Cuts out `size` items at `from`, and pastes them so that they start at `to`.
  [[nodiscard]] Order pasted(const Order& order, u64 from, u64 size, u64 to, bool reversed) const {
    Order next{};
    for (u64 i = 0; i < size; ++i) next[to + i] = order[from + (reversed ? size - 1 - i : i)];
    for (u64 i = 0; i + size < length_; ++i)
      next[i < to ? i : i + size] = order[i < from ? i : i + size];
    return next;
  }

  template <class Holds>
  bool any_move(u64 rank, Holds holds) const {
    const Order order = order_at(rank);
    for (u64 size = 1; size <= length_; ++size) {
      for (u64 from = 0; from + size <= length_; ++from) {
        for (u64 to = 0; to + size <= length_; ++to) {
          if (holds(rank_of(pasted(order, from, size, to, false))) ||
              holds(rank_of(pasted(order, from, size, to, true)))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  void search_outward() const {
    distances_.assign(count_, kNear + 1);
    distances_[0] = 0;
    for (std::uint8_t distance = 1; distance <= kNear; ++distance) {
      for (u64 rank = 0; rank < count_; ++rank) {
        if (distances_[rank] + 1 != distance) continue;
        any_move(rank, [&](u64 next) {
          distances_[next] = std::min(distances_[next], distance);
          return false;
        });
      }
    }
  }

  // Tries fewer moves first, because most permutations need far fewer than they are allowed.
  [[nodiscard]] bool sorts(u64 rank, u64 moves, const StopToken& stop) const {
    if (distances_[rank] <= kNear || moves <= kNear) return distances_[rank] <= moves;
    stop.poll();
    return sorts(rank, moves - 1, stop) ||
           any_move(rank, [&](u64 next) { return sorts(next, moves - 1, stop); });
  }

  u64 length_;
  u64 count_ = 1;
  mutable std::once_flag searched_;
  mutable std::vector<std::uint8_t> distances_;  // kNear + 1 stands for anything further
};

}  // namespace

GameEntry cut_and_paste() {
  return {"cut-and-paste", "Moving segments sorts a permutation in 2*length/3 moves",
          "N is the rank of a permutation in lexicographic order. A move cuts out a segment and "
          "pastes it anywhere, reversed or not. The value is 1 if 2*length/3 moves, rounded down, "
          "are enough to sort it, and the closed form is 1. The totals count the permutations that "
          "one, two and three moves sort.",
          "Cranston, Sudborough and West", make_game<CutAndPaste>};
}

}  // namespace everyn::games
