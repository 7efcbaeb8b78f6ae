// Penney's game: a coin is tossed until one of two words appears. The simulator solves the Markov
// chain in whole numbers, and the closed form is Conway's, from how the words overlap.
#include "games/engine/direct_game.hpp"

namespace everyn::games {
namespace {

class Penney final : public DirectGame {
 public:
  explicit Penney(ParameterReader& parameters)
      : length_(parameters.number("length", 4, {1, kMaxLength}, "the tosses in each word")) {}

  [[nodiscard]] Box box() const override { return {2, u64{1} << length_}; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {"b_favoured"}, .fractions = true, .marked = above_half};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& /*stop*/) const override {
    const Words words = words_at(n);
    const u64 value = words[0] == words[1] ? 0 : solve_chain(words).packed();
    return {value, {static_cast<u64>(above_half(value))}};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& /*stop*/) const override {
    const auto [a, b] = words_at(n);
    if (a == b) return 0;
    const u64 for_b = overlap(a, a) - overlap(a, b);
    return Fraction{for_b, for_b + overlap(b, b) - overlap(b, a)}.packed();
  }

  [[nodiscard]] std::optional<Annotation> describe(u64 n) const override {
    const Words words = words_at(n);
    return position_annotation(
        words, fmt::format("A = {0:0{2}b}, B = {1:0{2}b}", words[0], words[1], length_));
  }

 private:
  static constexpr u64 kMaxLength = 12;
  using Words = std::array<u64, 2>;  // A and B, each with its first toss in its highest bit

  // A multiple of each state's chance, and last the right-hand side.
  using Equation = std::array<std::int64_t, 2 * kMaxLength + 1>;

  static bool above_half(u64 value) {
    const Fraction chance = Fraction::unpacked(value);
    return 2 * chance.numerator > chance.denominator;
  }

  static u64 last_tosses(u64 tosses, u64 count) { return tosses & ((u64{1} << count) - 1); }
  [[nodiscard]] u64 first_tosses(u64 word, u64 count) const { return word >> (length_ - count); }
  [[nodiscard]] Words words_at(u64 n) const { return {last_tosses(n, length_), n >> length_}; }

  // State 2j+w says that the latest tosses are the first j of word w, and no longer start of either
  // word. So 0 is the start, 2*length is a win for A, and the one after it is a win for B.
  [[nodiscard]] u64 state_after(const Words& words, u64 state, u64 toss) const {
    const u64 tosses = 2 * first_tosses(words[state % 2], state / 2) + toss;
    for (u64 j = state / 2 + 1; j > 0; --j) {
      for (u64 w = 0; w < 2; ++w) {
        if (last_tosses(tosses, j) == first_tosses(words[w], j)) return 2 * j + w;
      }
    }
    return 0;
  }

  // Twice a state's chance is the sum of the two that follow it. Bareiss's elimination divides only
  // where that is exact, and keeps each entry a minor. Those count ways to choose one toss in each
  // state, so they are at most 2^24.
  [[nodiscard]] Fraction solve_chain(const Words& words) const {
    const u64 states = 2 * length_;
    std::array<Equation, 2 * kMaxLength> equations{};
    for (u64 state = 0; state < states; ++state) {
      equations[state][state] = 2;
      for (u64 toss = 0; toss < 2; ++toss) {
        const u64 next = state_after(words, state, toss);
        if (next < states) --equations[state][next];
        if (next == states + 1) ++equations[state].back();
      }
    }
    std::int64_t last_pivot = 1;
    for (u64 gone = states - 1; gone > 0; --gone) {
      const Equation& pivot = equations[gone];
      for (Equation& row : std::span(equations).first(gone)) {
        const auto eliminate = [&](u64 i) {
          row[i] = (row[i] * pivot[gone] - row[gone] * pivot[i]) / last_pivot;
        };
        for (u64 i = 0; i < gone; ++i) eliminate(i);
        eliminate(row.size() - 1);
      }
      last_pivot = pivot[gone];
    }
    return {static_cast<u64>(equations[0].back()), static_cast<u64>(equations[0][0])};
  }

  [[nodiscard]] u64 overlap(u64 x, u64 y) const {
    u64 sum = 0;
    for (u64 j = 1; j <= length_; ++j)
      sum += last_tosses(x, j) == first_tosses(y, j) ? u64{1} << (j - 1) : 0;
    return sum;
  }

  u64 length_;
};

}  // namespace

GameEntry penney() {
  return {"penney", "The chance that one word of coin tosses comes before another",
          "N is two words of coin tosses, A in its low bits and then B. A word's first toss is its "
          "highest bit, and a formula sees the words as `a` and `b`. The value is the chance that "
          "B appears first, in lowest terms, as numerator * 2^32 + denominator; it is 0 if A = B. "
          "The closed form is (AA-AB) / (AA-AB + BB-BA), where XY sums 2^(j-1) over each j for "
          "which the last j tosses of X are the first j of Y.",
          "Conway's odds", make_game<Penney>};
}

}  // namespace everyn::games
