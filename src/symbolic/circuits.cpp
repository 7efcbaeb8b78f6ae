#include "symbolic/circuits.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace everyn::symbolic::circuit {
namespace {

__extension__ using i128 = __int128;

Bits constant(i128 value, std::size_t width) {
  Bits bits(width);
  for (std::size_t i = 0; i < width; ++i)
    bits[i] = Bit((value >> std::min<std::size_t>(i, 127) & 1) == 1);
  return bits;
}

template <class Combine>
Bits bitwise(View a, View b, Combine combine) {
  Bits result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result[i] = combine(a[i], b[i]);
  return result;
}

Bits select(const Bit& condition, View yes, View no) {
  return bitwise(yes, no, [&](const Bit& a, const Bit& b) { return choose(condition, a, b); });
}

Bits add(View a, View b) {
  Bit carry;
  return bitwise(a, b, [&](const Bit& x, const Bit& y) { return add_bit(x, y, carry); });
}

Bits subtract(View a, View b) {
  Bit borrow;
  return bitwise(a, b, [&](const Bit& x, const Bit& y) { return subtract_bit(x, y, borrow); });
}

// From place `low` on, with copies of the sign above.
Bits signed_part(View x, std::size_t low, std::size_t width) {
  Bits part(width);
  for (std::size_t i = 0; i < width; ++i) part[i] = x[std::min(low + i, x.size() - 1)];
  return part;
}

View without_sign_copies(View x) {
  while (x.size() > 1 && x.back() == x[x.size() - 2]) x = x.first(x.size() - 1);
  return x;
}

Bits reversed(View x) { return {x.rbegin(), x.rend()}; }

Bits moved_up(View x, std::size_t by, const Bit& fill = {}) {
  Bits moved(x.size(), fill);
  for (std::size_t i = by; i < x.size(); ++i) moved[i] = x[i - by];
  return moved;
}

Bits inverted(View x) {
  return bitwise(x, x, [](const Bit& bit, const Bit& /*same*/) { return ~bit; });
}

bool is_constant(View x) { return std::ranges::all_of(x, &Bit::is_constant); }

// From the top down. A loop that compares one word with many bounds then repeats the same steps,
// which BuDDy remembers.
Bit below_constant(View x, View bound) {
  const auto lowest = static_cast<std::size_t>(std::ranges::find(bound, Bit(true)) - bound.begin());
  Bit below;
  Bit alike(true);
  for (std::size_t i = x.size(); i-- > lowest && ever(alike);) {
    if (ever(bound[i])) below = below | and_not(alike, x[i]);
    alike = ever(bound[i]) ? alike & x[i] : and_not(alike, x[i]);
  }
  return below;
}

Bits shifted_up(View x, View by, const Bit& fill) {
  Bits shifted(x.begin(), x.end());
  Bit too_far;
  for (std::size_t stage = 0; stage < by.size(); ++stage) {
    if (std::cmp_greater_equal(stage, std::bit_width(x.size() - 1))) {
      too_far = too_far | by[stage];
    } else if (ever(by[stage])) {
      shifted = select(by[stage], moved_up(shifted, std::size_t{1} << stage, fill), shifted);
    }
  }
  return select(too_far, Bits(x.size(), fill), shifted);
}

}  // namespace

Bit add_bit(const Bit& x, const Bit& y, Bit& carry) {
  const Bit unlike = x ^ y;
  return unlike ^ std::exchange(carry, choose(unlike, carry, y.is_constant() ? y : x));
}

Bit subtract_bit(const Bit& x, const Bit& y, Bit& borrow) {
  const Bit unlike = x ^ y;
  return unlike ^ std::exchange(borrow, choose(unlike, y, borrow));
}

Bits multiply(View a, View b) {
  const auto constants = [](View x) { return std::ranges::count_if(x, &Bit::is_constant); };
  if (constants(a) > constants(b)) std::swap(a, b);
  const Bits zero(a.size());
  Bits product = zero;
  for (std::size_t i = 0; i < b.size(); ++i) {
    if (!ever(b[i])) continue;
    // A run of constant ones, as a negative factor has, is one subtraction and one addition.
    std::size_t end = i;
    while (end < b.size() && b[end] == Bit(true)) ++end;
    if (end - i > 2) {
      product = add(subtract(product, moved_up(a, i)), moved_up(a, end));
      i = end - 1;
    } else {
      product = add(product, select(b[i], moved_up(a, i), zero));
    }
  }
  return product;
}

// If m d = c 2^s + e, then floor(x m / 2^s) = floor((c x + floor(e x / 2^s)) / d), for any x.
std::optional<UpperBits> product_with_reciprocal(View a, View b, std::size_t wanted) {
  constexpr i128 kLargestDivisor = 1 << 14;
  if (is_constant(a)) std::swap(a, b);
  const View factor = without_sign_copies(b);
  if (!is_constant(b) || factor.size() < 24 || factor.size() > 66 || factor.size() > wanted + 1)
    return std::nullopt;
  i128 m = ever(factor.back()) ? -1 : 0;
  for (std::size_t i = factor.size(); i-- > 0;) m = 2 * m + (ever(factor[i]) ? 1 : 0);
  const std::size_t s = factor.size() - 1;
  const auto excess = [&](i128 d) { return m * d & ((i128{1} << s) - 1); };
  i128 d = 3;
  while (d < kLargestDivisor && excess(d) > d) d += 2;
  if (d > kLargestDivisor) return std::nullopt;
  const std::size_t width = without_sign_copies(a).size() + 16;
  const Bits x = signed_part(a, 0, width);
  const Bits sum = add(multiply(x, constant(m * d >> s, width)),
                       signed_part(multiply(x, constant(excess(d), width)), s, width));
  // A negative sum is rounded down as ~(~sum / d).
  const auto flipped = [&](View y) { return select(sum.back(), inverted(y), y); };
  return UpperBits{
      s, signed_part(flipped(divide(flipped(sum), constant(d, width)).quotient), 0, a.size() - s)};
}

Division divide(View x, View by) {
  const Bits zero(x.size());
  Division result{zero, zero};
  for (std::size_t i = x.size(); i-- > 0;) {
    const Bit overflow = result.remainder.back();
    result.remainder = moved_up(result.remainder, 1, x[i]);
    const Bit fits = overflow | ~less(result.remainder, by);
    result.quotient[i] = fits;
    result.remainder = subtract(result.remainder, select(fits, by, zero));
  }
  return result;
}

Bit less(View a, View b) {
  if (is_constant(b)) return below_constant(a, b);
  if (is_constant(a)) return below_constant(inverted(b), inverted(a));
  Bit is_less;
  for (std::size_t i = 0; i < a.size(); ++i) is_less = choose(a[i] ^ b[i], b[i], is_less);
  return is_less;
}

Bits shift_left(View x, View by) { return shifted_up(x, by, Bit()); }

Bits shift_right(View x, View by, const Bit& fill) {
  return reversed(shifted_up(reversed(x), by, fill));
}

}  // namespace everyn::symbolic::circuit
