// Midy's property: 1/7 repeats 142857, and 142 + 857 = 999. The simulator divides and adds digit by
// digit. The closed form looks only at the primes of N, and finds the period in its own way.
#include <numeric>

#include "base/divisor.hpp"
#include "games/engine/arithmetic.hpp"
#include "games/engine/direct_game.hpp"

namespace everyn::games {
namespace {

class Midy final : public DirectGame {
 public:
  explicit Midy(ParameterReader& parameters)
      : base_(parameters.number("base", 10, {2, kMost}, "the base of the digits")),
        blocks_(parameters.number("blocks", 2, {2, kMost}, "the period is cut into this many")) {}

  [[nodiscard]] std::optional<Count> default_count() const override { return 45'000; }

 protected:
  [[nodiscard]] DirectShape shape() const override {
    return {.totals = {"midy_numbers"},
            .open_domain = Range{2, kLargestN},
            .yes_or_no = true,
            .marked = [](u64 value) { return value == 1; }};
  }

  [[nodiscard]] Played play(u64 n, const StopToken& stop) const override {
    if (std::gcd(n, base_) != 1) return {.formula_a = 0};
    const Divisor by_n(n);
    u64 period = 1;
    for (u64 rest = base_ % n; rest != 1; rest = by_n.remainder(rest * base_)) ++period;
    const auto value = static_cast<u64>(period % blocks_ == 0 && all_sums_fit(by_n, period, stop));
    return {value, {value}, period};
  }

  [[nodiscard]] u64 closed_form(u64 n, const StopToken& /*stop*/) const override {
    if (std::gcd(n, base_) != 1) return 0;
    const u64 order = order_modulo(n);
    if (order % blocks_ != 0) return 0;
    const u64 k = order / blocks_;
    bool holds = true;
    for_each_prime_of(n, [&](u64 p) {
      if (power_modulo(base_, k, p) != 1) return;
      u64 bound = exponent_of(p, blocks_);
      // The base is odd here. For even k, 2 divides base^k + 1 once; for odd k, as often as base
      // + 1.
      if (p == 2 && bound > 0 && k % 2 == 1) bound += ctz(base_ + 1) - 1;
      holds &= exponent_of(p, n) <= bound;
    });
    return static_cast<u64>(holds);
  }

 private:
  // A column's sum of digits then fits in 32 bits.
  static constexpr u64 kMost = u64{1} << 16U;
  // Time and memory grow with N. This one takes a fraction of a second and at most 34 MiB.
  static constexpr u64 kLargestN = u64{1} << 24U;

  // A remainder that one division meets starts the same digits, rotated. That multiplies their sum
  // by a power of the base, modulo base^k - 1, so it needs no division of its own.
  [[nodiscard]] bool all_sums_fit(const Divisor& by_n, u64 period, const StopToken& stop) const {
    const u64 n = by_n.value();
    std::vector<bool> met(n);
    std::vector<std::uint32_t> columns(period / blocks_);
    for (u64 x = 1; x < n; ++x) {
      if (met[x] || std::gcd(x, n) != 1) continue;
      stop.poll();
      std::ranges::fill(columns, 0);
      for (u64 block = 0, rest = x; block < blocks_; ++block) {
        for (std::uint32_t& column : columns) {
          met[rest] = true;
          const u64 digit = by_n.divide(rest * base_);
          rest = rest * base_ - digit * n;
          column += static_cast<std::uint32_t>(digit);
        }
      }
      if (!carries_to_all_nines(columns)) return false;
    }
    return true;
  }

  // With the top carry brought round, a positive multiple of base^k - 1 ends as k highest digits.
  [[nodiscard]] bool carries_to_all_nines(std::vector<std::uint32_t>& columns) const {
    u64 carry = 0;
    do {
      for (std::size_t i = columns.size(); i-- > 0; carry /= base_) {
        carry += columns[i];
        columns[i] = static_cast<std::uint32_t>(carry % base_);
      }
    } while (carry != 0);
    return std::ranges::all_of(columns, [this](u64 digit) { return digit == base_ - 1; });
  }

  // The order divides Euler's totient.
  [[nodiscard]] u64 order_modulo(u64 n) const {
    u64 order = n;
    for_each_prime_of(n, [&](u64 p) { order -= order / p; });
    for_each_prime_of(order, [&](u64 p) {
      while (order % p == 0 && power_modulo(base_, order / p, n) == 1) order /= p;
    });
    return order;
  }

  u64 base_;
  u64 blocks_;
};

}  // namespace

GameEntry midy() {
  return {"midy", "When the blocks of a repeating decimal add up to nines",
          "Let e be the order of the base modulo N, and k be e/blocks. The value is 1 if, for "
          "every x coprime to N, the repeating digits of x/N, cut into blocks of k, sum to a "
          "multiple of base^k - 1. It is 0 if e is undefined or `blocks` does not divide it. The "
          "closed form is that each prime of base^k - 1 divides N no more often than it divides "
          "`blocks`. For the prime 2 and even `blocks`, add one less than how often 2 divides "
          "base^k + 1. A formula sees e, or 0, as `a`.",
          "arXiv 1110.3308", make_game<Midy>};
}

}  // namespace everyn::games
