#include "games/seeded_period.hpp"

#include <cstring>

#include "games/engine/direct_game.hpp"

namespace everyn::games {

// The last b+1 values decide all that follow, so the period is how soon such a window recurs. An
// early one may never recur, so each is given up after twice as long a search as the one before.
u64 least_seeded_period(u64 n, u64 b, const StopToken& stop) {
  const u64 width = b + 1;
  const u64 stride = 4 * width;
  std::vector<std::uint8_t> w(width + stride, 1);
  for (u64 i = 1; i <= n; ++i) w[width - 4 * i] = 0;
  const auto latest = std::span(w).first(width);
  for (u64 reach = stride;; reach *= 2) {
    const std::vector<std::uint8_t> window(latest.begin(), latest.end());
    for (u64 searched = 0; searched < reach; searched += stride) {
      stop.poll();
      for (u64 x = width; x < w.size(); ++x) w[x] = 1 ^ (w[x - 1] & w[x - b] & w[x - b - 1]);
      if (const void* found = ::memmem(&w[1], w.size() - 1, window.data(), width))
        return searched + static_cast<u64>(static_cast<const std::uint8_t*>(found) - w.data());
      std::ranges::copy(std::span(w).last(width), w.begin());
    }
  }
}

namespace {

class SeededPeriod final : public DirectGame {
 public:
  // At the largest size one period is already 5e10 steps long.
  explicit SeededPeriod(ParameterReader& parameters)
      : box_(Box::read(parameters, 2, 84, u64{1} << 16U)) {}

  [[nodiscard]] Box box() const override { return box_; }

 protected:
  [[nodiscard]] DirectShape shape() const override { return {.totals = {"periods"}}; }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    const Heaps position = box_.position(n);
    const u64 period = least_seeded_period(position[0], amount_at(position), stop);
    return {period, {period}};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& /*stop*/) const override {
    const Heaps position = box_.position(n);
    return 2 * (position[0] + 1) * amount_at(position) + 1;
  }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    const Heaps position = box_.position(n);
    return position_annotation(box_.used(position), "(n, i) = " + tuple_text(box_.used(position)));
  }

 private:
  static u64 amount_at(const Heaps& position) { return 4 * position[0] + 3 + 2 * position[1]; }

  Box box_;
};

}  // namespace

GameEntry seeded_period() {
  return {"seeded-period", "A seed gives the moves 1, b and b+1 a quadratic period",
          "The two heaps are n and i, and b is 4n + 3 + 2i. Let w(x) be 0 if w(x-1), w(x-b) and "
          "w(x-b-1) are all 1, and else 1. Before 0, w is all ones and then 0111, n times. The "
          "value is the least period of w, and the closed form is 2(n+1)b + 1. A formula sees n as "
          "`a` and i as `b`.",
          "arXiv 2312.02426", make_game<SeededPeriod>};
}

}  // namespace everyn::games
