// Lower one heap, or lower any heaps by a positive total that m divides.
#include "games/engine/heap_game.hpp"

namespace everyn::games {
namespace {

struct ModularNim {
  u64 m;
  Box box;
  Outcome valuation;

  explicit ModularNim(ParameterReader& parameters)
      : m(parameters.number("m", 3, {1, u64{1} << 32U}, "the modulus")),
        box(Box::read(parameters,
                      parameters.number("heaps", 2, {2, kMaxHeaps}, "the number of heaps"), 200)) {}

  void moves(Heaps& position, auto visit) const {
    lower_one_heap(position, box.heaps, visit);
    lower_several(position, box.heaps - 1, 0, visit);
  }

  // Tries every amount for heaps `index` down to 1; heap 0 then makes up a multiple of m.
  void lower_several(Heaps& position, std::size_t index, u64 taken, auto& visit) const {
    const u64 height = position[index];
    if (index == 0) {
      for (u64 take = taken == 0 ? m : (m - taken % m) % m; take <= height; take += m) {
        position[0] = height - take;
        visit(position);
      }
    } else {
      for (u64 take = 0; take <= height; ++take) {
        position[index] = height - take;
        lower_several(position, index - 1, taken + take, visit);
      }
    }
    position[index] = height;
  }

  void require_closed_form() const {
    if (m % 2 == 0 && box.heaps > 2)
      refuse_without_closed_form(fmt::format("modular-nim with an even m and {} heaps", box.heaps));
  }

  [[nodiscard]] u64 closed_form(const Heaps& position) const {
    if (m % 2 == 1) {
      u64 nim_sum = 0;
      u64 sum = 0;
      for (const u64 heap : box.used(position)) {
        nim_sum ^= heap;
        sum += heap;
      }
      return static_cast<u64>(nim_sum == 0 && sum < 2 * m);
    }
    const u64 a = position[0];
    const u64 p = ctz(m);
    if (a >= p * m / 2 + m) return 0;
    const u64 j = std::min(2 * a / m, p);
    const u64 offset = j * m / 2;
    return static_cast<u64>(position[1] == offset + ((a - offset) ^ ((u64{1} << j) - 1)));
  }
};

}  // namespace

GameEntry modular_nim() {
  return {"modular-nim", "Nim, or lower any heaps by a total that m divides",
          "A move lowers one heap, or lowers any heaps by a positive total that m divides. The "
          "value is 1 at P-positions. For odd m, these have XOR 0 and a sum below 2m. For even m a "
          "closed form is offered only with two heaps.",
          "arXiv 1508.07054", make_game<HeapGame<ModularNim>>};
}

}  // namespace everyn::games
