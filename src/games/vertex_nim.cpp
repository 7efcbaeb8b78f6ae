// The closed form is false once a heap holds 1, and moves lead there. So it cannot be checked one
// move deep: a solver on a box that is two larger gives the true values.
#include "games/vertex_nim.hpp"

#include "games/engine/direct_game.hpp"
#include "games/engine/valuation.hpp"

namespace everyn::games {

u64 CircuitSolver::by_the_rules(u64 n, const StopToken& stop) const {
  while (n != 0 && n % box_.size == 0) n /= box_.size;
  for (u64 left = 0; left < n % box_.size; ++left) {
    const u64 next = n / box_.size + left * back_place_;
    if (memo_.recall(next, stop, [&] { return by_the_rules(next, stop); }) == 1) return 0;
  }
  return 1;
}

namespace {

class VertexNim final : public DirectGame {
 public:
  explicit VertexNim(ParameterReader& parameters)
      : box_(Box::read(parameters,
                       parameters.number("heaps", 4, {3, kMaxHeaps}, "the number of heaps"), 52)),
        solver_({box_.heaps, box_.size + kLeastHeap},
                "Each heap starts at 2..size+1 and can fall to 0, so the solver needs "
                "(size+2)^heaps positions.") {}

  [[nodiscard]] Box box() const override { return box_; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {Outcome::kTotal},
            .yes_or_no = true,
            .marked = Outcome::counts,
            .solver_bytes = solver_.bytes()};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    const auto value = static_cast<u64>(solver_.is_p(heaps_at(n), stop));
    return {value, {value}};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& /*stop*/) const override {
    const Heaps position = box_.position(n);
    const auto digits = box_.used(position);
    const auto before_least = std::ranges::min_element(digits) - digits.begin();
    return static_cast<u64>(box_.heaps % 2 == 0 && before_least % 2 == 0);
  }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    const Heaps digits = box_.position(n);
    return position_annotation(box_.used(digits),
                               fmt::format("digits {}, so heaps {}", tuple_text(box_.used(digits)),
                                           tuple_text(box_.used(heaps_at(n)))));
  }

 private:
  static constexpr u64 kLeastHeap = 2;

  [[nodiscard]] Heaps heaps_at(u64 n) const {
    Heaps position = box_.position(n);
    for (std::size_t i = 0; i < box_.heaps; ++i) position[i] += kLeastHeap;
    return position;
  }

  Box box_;
  CircuitSolver solver_;
};

}  // namespace

GameEntry vertex_nim() {
  return {"vertex-nim", "Lower the heaps in cyclic order",
          "The players lower the heaps in cyclic order from the first, and skip those that are "
          "empty. Each heap holds 2 more than its digit in N; formulas and tables show the digits. "
          "The value is 1 at P-positions. There the number of heaps is even, and the first least "
          "heap is the 1st, the 3rd, the 5th or so on.",
          "arXiv 1208.0722", make_game<VertexNim>};
}

}  // namespace everyn::games
