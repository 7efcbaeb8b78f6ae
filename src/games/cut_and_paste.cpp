#include "games/cut_and_paste.hpp"

#include <fmt/ranges.h>

#include "games/engine/direct_game.hpp"

namespace everyn::games {
namespace {

u64 factorial(u64 n) { return n == 0 ? 1 : n * factorial(n - 1); }

u64 rank_of(const Permutation& items, u64 length) {
  u64 rank = 0;
  for (u64 i = 0; i < length; ++i) {
    rank *= length - i;
    for (u64 j = i + 1; j < length; ++j) rank += static_cast<u64>(items[j] < items[i]);
  }
  return rank;
}

}  // namespace

Permutation permutation_at(u64 rank, u64 length) {
  Permutation items{};
  for (u64 placed = 1; placed <= length; rank /= placed++) {
    const u64 i = length - placed;
    items[i] = static_cast<std::uint8_t>(rank % placed);
    for (u64 j = i + 1; j < length; ++j) {
      if (items[j] >= items[i]) ++items[j];
    }
  }
  return items;
}

// A move cuts out `size` items at `from`, and pastes them so that they start at `to`.
template <class Holds>
bool SegmentSorter::any_move(u64 rank, Holds holds) const {
  const Permutation items = permutation_at(rank, length_);
  const auto holds_after = [&](u64 size, u64 from, u64 to) {
    Permutation next{};
    for (u64 i = 0; i + size < length_; ++i)
      next[i < to ? i : i + size] = items[i < from ? i : i + size];
    const auto segment = std::span(items).subspan(from, size);
    std::ranges::copy(segment, &next[to]);
    if (holds(rank_of(next, length_))) return true;
    std::ranges::reverse_copy(segment, &next[to]);
    return holds(rank_of(next, length_));
  };
  for (u64 size = 1; size <= length_; ++size) {
    for (u64 from = 0; from + size <= length_; ++from) {
      for (u64 to = 0; to + size <= length_; ++to) {
        if (holds_after(size, from, to)) return true;
      }
    }
  }
  return false;
}

SegmentSorter::SegmentSorter(u64 length, std::uint8_t near)
    : length_(length),
      near_(near),
      distances_(factorial(length), static_cast<std::uint8_t>(near + 1)) {
  distances_[0] = 0;
  for (std::uint8_t distance = 1; distance <= near; ++distance) {
    for (u64 rank = 0; rank < distances_.size(); ++rank) {
      if (distances_[rank] + 1 != distance) continue;
      any_move(rank, [&](u64 next) {
        distances_[next] = std::min(distances_[next], distance);
        return false;
      });
    }
  }
}

// Tries fewer moves first, because most permutations need far fewer than they are allowed.
bool SegmentSorter::sorts(u64 rank, u64 moves, const StopToken& stop) const {
  if (distances_[rank] <= near_ || moves <= near_) return distances_[rank] <= moves;
  stop.poll();
  return sorts(rank, moves - 1, stop) ||
         any_move(rank, [&](u64 next) { return sorts(next, moves - 1, stop); });
}

namespace {

class CutAndPaste final : public DirectGame {
 public:
  explicit CutAndPaste(ParameterReader& parameters)
      : length_(parameters.number("length", 8, {1, kLongestPermutation},
                                  "the length of the permutations")) {}

  [[nodiscard]] Box box() const override { return {1, factorial(length_)}; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {"within_1", "within_2", "within_3"},
            .yes_or_no = true,
            .solver_bytes = box().size};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    const SegmentSorter& search = *sorter();
    const auto within = [&](u64 moves) { return static_cast<u64>(search.sorts(n, moves, stop)); };
    return {within(2 * length_ / 3), {within(1), within(2), within(3)}};
  }

  [[nodiscard]] u64 closed_form(u64 /*n*/, const StopToken& /*stop*/) const override { return 1; }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    const std::vector<u64> items = items_at(n, length_);
    return position_annotation(items, "permutation " + tuple_text(items));
  }

  [[nodiscard]] std::vector<Column> columns() const override {
    const auto permutation = [length = length_](u64 n) {
      return fmt::to_string(fmt::join(items_at(n, length), " "));
    };
    const auto least_moves = [search = sorter()](u64 n) {
      for (u64 moves = 0; moves <= kNear; ++moves) {
        if (search->sorts(n, moves, StopToken())) return std::to_string(moves);
      }
      return fmt::format(">{}", kNear);
    };
    return {{"permutation", permutation}, {"moves", least_moves}};
  }

 private:
  static constexpr std::uint8_t kNear = 3;

  static std::vector<u64> items_at(u64 n, u64 length) {
    const Permutation permutation = permutation_at(n, length);
    return {permutation.begin(), permutation.begin() + length};
  }

  // Not made in the constructor, which `everyn list` runs too.
  [[nodiscard]] const std::shared_ptr<const SegmentSorter>& sorter() const {
    std::call_once(searched_,
                   [this] { sorter_ = std::make_shared<SegmentSorter>(length_, kNear); });
    return sorter_;
  }

  u64 length_;
  mutable std::once_flag searched_;
  mutable std::shared_ptr<const SegmentSorter> sorter_;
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
