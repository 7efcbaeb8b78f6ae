#include "games/collatz_steps.hpp"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <vector>

#include "base/bits.hpp"
#include "base/tuning.hpp"

namespace everyn::games {
namespace {

using Unbounded = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                boost::multiprecision::et_off>;

template <class Integer>
constexpr Integer kLargestTriplable = (~Integer{0} - 1) / 3;

CollatzSteps finish_unbounded(Unbounded x, CollatzSteps steps) {
  while (x != 1) {
    const bool odd = bit_test(x, 0);
    x = odd ? 3 * x + 1 : x / 2;
    ++(odd ? steps.odd : steps.even);
  }
  return steps;
}

// Goes on from an odd x that 64 bits cannot triple, until it is back below that or at 1.
[[gnu::noinline]] u64 climb_wide(u64 start, CollatzSteps& steps) {
  u128 x = start;
  while (x > kLargestTriplable<u64>) {
    if (x > kLargestTriplable<u128>) {
      steps = finish_unbounded(x, steps);
      return 1;
    }
    x = 3 * x + 1;
    const auto low = static_cast<u64>(x);
    const u64 halvings = low != 0 ? ctz(low) : 64 + ctz(static_cast<u64>(x >> 64U));
    x >>= halvings;
    ++steps.odd;
    steps.even += halvings;
  }
  return static_cast<u64>(x);
}

// From one odd value to the next.
struct Trajectory {
  u64 x;
  CollatzSteps steps;

  explicit Trajectory(u64 n) : x(n >> ctz(n)), steps{0, ctz(n)} {}

  void advance() {
    if (x > kLargestTriplable<u64>) [[unlikely]] {
      CollatzSteps wide = steps;
      x = climb_wide(x, wide);
      steps = wide;
      return;
    }
    x = 3 * x + 1;
    const auto halvings = static_cast<u64>(__builtin_ctzll(x));
    x >>= halvings;
    ++steps.odd;
    steps.even += halvings;
  }

  CollatzSteps finish() {
    while (x != 1) advance();
    return steps;
  }
};

u64 wide_bit_width(u128 x) {
  return x >> 64U != 0 ? 128 - clz(static_cast<u64>(x >> 64U)) : 64 - clz(static_cast<u64>(x));
}

// 3^k lies in [leading, leading + 1) * 2^shift.
struct PowerOfThree {
  u64 leading;
  u64 shift;
};

const std::vector<PowerOfThree>& powers_of_three() {
  static const std::vector<PowerOfThree> powers = [] {
    std::vector<PowerOfThree> all;
    for (Unbounded power = 1; all.size() < 1200; power *= 3) {
      const u64 shift = std::max<u64>(msb(power), 63) - 63;
      all.push_back({(power >> shift).convert_to<u64>(), shift});
    }
    return all;
  }();
  return powers;
}

// A trajectory is one chain of dependent steps, so three side by side take little longer than
// one. Neighbours often merge, and then end together.
EVERYN_FOR_EACH_CPU void collatz_in_threes(std::span<const u64> starts,
                                           std::span<CollatzSteps> steps) {
  std::size_t i = 0;
  for (; i + 3 <= starts.size(); i += 3) {
    Trajectory a(starts[i]);
    Trajectory b(starts[i + 1]);
    Trajectory c(starts[i + 2]);
    while (a.x != 1 && b.x != 1 && c.x != 1) {
      a.advance();
      b.advance();
      c.advance();
    }
    steps[i] = a.finish();
    steps[i + 1] = b.finish();
    steps[i + 2] = c.finish();
  }
  for (; i < starts.size(); ++i) steps[i] = Trajectory(starts[i]).finish();
}

}  // namespace

CollatzSteps collatz_plain(u128 x) {
  CollatzSteps steps;
  while (x != 1) {
    const bool odd = x % 2 == 1;
    if (odd && x > kLargestTriplable<u128>) return finish_unbounded(x, steps);
    x = odd ? 3 * x + 1 : x / 2;
    ++(odd ? steps.odd : steps.even);
  }
  return steps;
}

void collatz_many(std::span<const u64> starts, std::span<CollatzSteps> steps) {
  collatz_in_threes(starts, steps);
}

u64 collatz_closed_form_plain(u64 n, u64 odd) {
  const Unbounded below = pow(Unbounded(3), static_cast<unsigned>(odd)) * n - 1;
  return below == 0 ? 0 : u64{msb(below)} + 1;
}

u64 collatz_closed_form(u64 n, u64 odd) {
  if (const auto& powers = powers_of_three(); odd < powers.size()) {
    const auto [leading, shift] = powers[odd];
    const u128 least = u128{leading} * n - 1;
    // The dropped bits matter only if they could carry the product over a power of two.
    if (shift == 0 || wide_bit_width(least) == wide_bit_width(least + n))
      return wide_bit_width(least) + shift;
  }
  return collatz_closed_form_plain(n, odd);
}

}  // namespace everyn::games
