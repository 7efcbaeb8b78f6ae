// The parities of the first steps of 3x+1 determine N modulo a power of two. The simulator notes
// them, and rebuilds that residue from them alone.
#include "base/bits.hpp"
#include "games/engine/direct_game.hpp"

namespace everyn::games {
namespace {

class ParityVector final : public DirectGame {
 public:
  explicit ParityVector(ParameterReader& parameters)
      : steps_(
            static_cast<unsigned>(parameters.number("steps", 16, {1, 64}, "the number of steps"))) {
  }

  [[nodiscard]] std::optional<Count> default_count() const override { return Count{1} << 25U; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {"odd_steps"}, .open_domain = Range{0, kMaxU64}};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& /*stop*/) const override {
    u128 x = n;  // 64 steps take it to less than 2^102
    u64 parities = 0;
    for (unsigned i = 0; i < steps_; ++i) {
      const u64 odd = static_cast<u64>(x % 2);
      parities |= odd << i;
      x = x / 2 + odd * (x + 1);  // (3x+1)/2 if x is odd, with no branch to mispredict
    }
    return {residue_of(parities), {popcount(parities)}};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& /*stop*/) const override {
    return n & low_mask(steps_);
  }

 private:
  // This works modulo 2^64, which 2^steps divides.
  [[nodiscard]] u64 residue_of(u64 parities) const {
    constexpr u64 kThird = 0xAAAA'AAAA'AAAA'AAAB;
    static_assert(3 * kThird == 1);
    u64 r = 0;
    u64 thirds = 1;
    for (; parities != 0; parities &= parities - 1) {
      r = 3 * r + (u64{1} << ctz(parities));
      thirds *= kThird;
    }
    return -r * thirds & low_mask(steps_);
  }

  unsigned steps_;
};

}  // namespace

GameEntry parity_vector() {
  return {"parity-vector", "The parities of the first steps of 3x+1 give back N",
          "From N, take that many steps of x/2 for even x or (3x+1)/2 for odd x. Start with r = 0, "
          "and at each odd step i, counted from 0, set r to 3r + 2^i. After q odd steps the value "
          "is -r / 3^q modulo 2^steps. The closed form is N modulo 2^steps.",
          "arXiv 1510.01610", make_game<ParityVector>};
}

}  // namespace everyn::games
