// Nim in base p: a move may lower many heaps, unless the amounts cancel in their lowest digit.
#include "games/engine/arithmetic.hpp"
#include "games/engine/heap_game.hpp"
#include "games/engine/heap_sets.hpp"

namespace everyn::games {
namespace {

struct PNim {
  u64 p;
  Box box;
  bool welter;
  Grundy valuation;
  std::vector<HeapSet> sets = heap_sets(box, [](HeapSet /*set*/) { return true; });

  explicit PNim(ParameterReader& parameters)
      : p(parameters.number("p", 3, {2, u64{1} << 32U}, "the base, which need not be prime")),
        box(Box::read(parameters,
                      parameters.number("heaps", 2, {1, kMaxHeaps}, "the number of heaps"), 108)),
        welter(parameters.flag("welter", "1 makes a position legal only if its heaps all differ")) {
    if (welter && box.size < box.heaps) {
      throw BadInput(
          "-p size={0}: no position is legal, because welter=1 needs {1} heaps that all differ; "
          "choose a size of at least {1}",
          box.size, box.heaps);
    }
  }

  [[nodiscard]] bool legal(const Heaps& position) const {
    for (std::size_t i = 1; welter && i < box.heaps; ++i) {
      if (std::ranges::count(box.used(position).first(i), position[i]) > 0) return false;
    }
    return true;
  }

  void moves(Heaps& position, auto visit) const {
    lower_a_set(position, sets, [&](const Heaps& next) {
      u64 sum = 0;
      u64 least = kMaxU64;
      for (std::size_t i = 0; i < box.heaps; ++i) {
        const u64 taken = position[i] - next[i];
        sum += taken;
        if (taken != 0) least = std::min(least, exponent_of(p, taken));
      }
      if (exponent_of(p, sum) == least) visit(next);
    });
  }

  // Two heaps are each below 2^32, so no sum here has a digit that is worth 2^32 or more.
  [[nodiscard]] u64 add_without_carry(u64 x, u64 y) const {
    u64 sum = 0;
    u64 place = 1;
    for (; x != 0 && y != 0; x /= p, y /= p, place *= p) sum += (x % p + y % p) % p * place;
    return sum + (x + y) * place;
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    if (!legal(position)) return 0;
    u64 value = 0;
    for (std::size_t i = 0; i < box.heaps; ++i) {
      value = add_without_carry(value, position[i]);
      for (std::size_t j = 0; welter && j < i; ++j) {
        const u64 gap = std::max(position[i], position[j]) - std::min(position[i], position[j]);
        u64 power = p;
        while (gap % power == 0) power *= p;
        value = add_without_carry(value, power - 1);
      }
    }
    return value;
  }
};

}  // namespace

GameEntry p_nim() {
  return {"p-nim", "Lower many heaps; G adds them in base p without carry",
          "Let v(x) be how often p divides x. A move takes amounts from any heaps, so that v of "
          "their sum is the least v of an amount. With welter=1 the heaps must all differ. The "
          "value is G: the heaps added digit by digit in base p, without carry. With welter=1, "
          "each pair of heaps x and y adds p^(v(x-y)+1) - 1 in the same way.",
          "arXiv 1912.12573", make_game<HeapGame<PNim>>};
}

}  // namespace everyn::games
