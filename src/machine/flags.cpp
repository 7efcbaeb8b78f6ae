#include "machine/flags.hpp"

#include "machine/memory.hpp"

namespace everyn::machine {
namespace {

// In VEX's order. Each has a number for each width, from 8 bits or, after the multiplications, 32.
enum class Setter : std::uint8_t {
  add,
  subtract,
  add_with_carry,
  subtract_with_borrow,
  logic,
  increment,
  decrement,
  shift_left,
  shift_right,
  rotate_left,
  rotate_right,
  multiply,
  multiply_signed,
  and_not,
  isolate_lowest,
  mask_to_lowest,
  reset_lowest,
  add_with_carry_only,
  add_with_overflow_only,
};

constexpr u64 kKindsOfFourWidths = 13;

class Flags {
 public:
  // Number 0 says that the first operand holds the flags themselves.
  Flags(const Addresses& addresses, u64 number, Operands record)
      : addresses_(addresses), is_copy_(number == 0), before_(*record[is_copy_ ? 1 : 3]) {
    if (is_copy_) return;
    const u64 index = number - 1;
    const u64 beyond = index - 4 * kKindsOfFourWidths;
    const bool has_four = index < 4 * kKindsOfFourWidths;
    kind_ = static_cast<Setter>(has_four ? index / 4 : kKindsOfFourWidths + beyond / 2);
    const unsigned width = has_four ? 8U << index % 4 : 32U << beyond % 2;
    a_ = extract(*record[1], 0, width);
    b_ = extract(*record[2], 0, width);
  }

  [[nodiscard]] Datum condition(u64 number) const {
    const bool compares = !is_copy_ && kind_ == Setter::subtract;
    constexpr std::array kSingle{kOverflow, kCarry, kZero, 0U, kSign, kParity};
    switch (number / 2) {
      case 3: return compares ? ~addresses_.less(b_, a_) : flag(kCarry) | flag(kZero);
      case 6: return compares ? addresses_.less(a_, b_, true) : flag(kSign) ^ flag(kOverflow);
      case 7: return compares ? ~addresses_.less(b_, a_, true) : condition(12) | flag(kZero);
      default: return flag(kSingle.at(number / 2));
    }
  }

  [[nodiscard]] Datum flag(unsigned place) const {
    if (is_kept(place)) return bit_of(number(before_), place);
    if (place == kAdjust || kind_ > Setter::add_with_overflow_only) return unknown();
    if (place == kCarry || kind_ == Setter::add_with_overflow_only) return carry();
    if (place == kOverflow) return overflow();
    if (kind_ == Setter::multiply || kind_ == Setter::multiply_signed) return unknown();
    if (place == kZero && kind_ == Setter::subtract) return addresses_.equal(a_, b_);
    if (place == kZero) return addresses_.equal(result(), a_.like(0));
    if (place == kSign) return sign_of(number(result()));
    if (kind_ >= Setter::and_not) return unknown();
    Datum parity(1, 1);
    for (unsigned i = 0; i < 8; ++i) parity = parity ^ bit_of(number(result()), i);
    return parity;
  }

 private:
  [[nodiscard]] Datum number(const Datum& x) const { return addresses_.process.without_drift(x); }

  // The manuals leave it open, or no compiler reads it.
  [[nodiscard]] Datum unknown() const {
    return Datum::unknown(1, {Doubt::Cause::instruction, addresses_.process.at});
  }

  [[nodiscard]] bool is_kept(unsigned place) const {
    if (is_copy_) return true;
    switch (kind_) {
      case Setter::increment:
      case Setter::decrement: return place == kCarry;
      case Setter::rotate_left:
      case Setter::rotate_right: return place != kCarry && place != kOverflow;
      case Setter::add_with_carry_only: return place != kCarry;
      case Setter::add_with_overflow_only: return place != kOverflow;
      default: return false;
    }
  }

  [[nodiscard]] bool adds() const {
    return kind_ == Setter::add || kind_ == Setter::add_with_carry ||
           kind_ >= Setter::add_with_carry_only;
  }
  [[nodiscard]] bool subtracts() const {
    return kind_ == Setter::subtract || kind_ == Setter::subtract_with_borrow;
  }

  [[nodiscard]] Datum carry_in(unsigned width) const {
    if (kind_ == Setter::add || kind_ == Setter::subtract) return {width, 0};
    return resized(bit_of(before_, kind_ == Setter::add_with_overflow_only ? kOverflow : kCarry),
                   width);
  }

  // VEX has mixed the carry into the second operand.
  [[nodiscard]] Datum second() const {
    return addresses_.logic(Logic::bit_xor, b_, carry_in(b_.width()));
  }

  [[nodiscard]] Datum sum(const Datum& a, const Datum& b) const {
    return adds() ? a + b + carry_in(a.width()) : a - b - carry_in(a.width());
  }

  [[nodiscard]] Datum result() const {
    return adds() || subtracts() ? sum(addresses_.term(a_), addresses_.term(second())) : a_;
  }

  [[nodiscard]] Datum carry() const {
    const unsigned width = a_.width();
    if (kind_ == Setter::subtract) return addresses_.less(a_, b_);
    if (adds() || subtracts())
      return sign_of(sum(resized(number(a_), width + 1), resized(number(second()), width + 1)));
    switch (kind_) {
      // The second operand of a shift is what it was one step before its end.
      case Setter::shift_left: return sign_of(number(b_));
      case Setter::shift_right: return bit_of(number(b_), 0);
      case Setter::rotate_left: return bit_of(number(a_), 0);
      case Setter::rotate_right: return sign_of(number(a_));
      case Setter::multiply:
      case Setter::multiply_signed: {
        const bool is_signed = kind_ == Setter::multiply_signed;
        const Datum wide =
            resized(number(a_), 2 * width, is_signed) * resized(number(b_), 2 * width, is_signed);
        return ~equal(wide, resized(extract(wide, 0, width), 2 * width, is_signed));
      }
      case Setter::isolate_lowest: return any(number(b_));
      case Setter::mask_to_lowest:
      case Setter::reset_lowest: return ~any(number(b_));
      default: return {1, 0};
    }
  }

  [[nodiscard]] Datum overflow() const {
    if (adds() || subtracts()) {
      const Datum first = sign_of(number(a_));
      const Datum unlike = first ^ sign_of(number(second()));
      return (adds() ? ~unlike : unlike) & (first ^ sign_of(number(result())));
    }
    const u128 least = u128{1} << (a_.width() - 1);
    if (kind_ == Setter::increment) return equal(number(a_), a_.like(least));
    if (kind_ == Setter::decrement) return equal(number(a_), a_.like(least - 1));
    if (kind_ == Setter::multiply || kind_ == Setter::multiply_signed) return carry();
    return kind_ >= Setter::shift_left && kind_ <= Setter::rotate_right ? unknown() : Datum(1, 0);
  }

  const Addresses& addresses_;
  bool is_copy_;
  const Datum& before_;
  Setter kind_ = Setter::logic;
  Datum a_;
  Datum b_;
};

// After paths have merged, even the kind of the last operation may depend on the input.
template <class Read>
Datum read_flags(const Addresses& addresses, Operands record, unsigned width, Read read) {
  const Datum& kind = *record[0];
  if (kind.is_plain() && kind.value.is_constant())
    return read(Flags(addresses, kind.value.low_number(), record));
  const std::vector<Case> cases = addresses.process.cases(addresses.state, kind.value);
  if (cases.empty()) return Datum::unknown(width);
  std::vector<Datum> data;
  for (const Case& one : cases) data.push_back(read(Flags(addresses, one.value, record)));
  return pick(kind.value, cases, data).blurred(spread(any(kind.undefined), width), kind.doubt);
}

}  // namespace

Datum condition(const Addresses& addresses, u64 number, Operands record) {
  const Datum holds =
      read_flags(addresses, record, 1, [&](const Flags& flags) { return flags.condition(number); });
  return number % 2 == 0 ? holds : ~holds;
}

Datum all_flags(const Addresses& addresses, Operands record) {
  return read_flags(addresses, record, 64, [](const Flags& flags) {
    Datum all = flags.flag(kCarry);
    for (const unsigned place : {kParity, kAdjust, kZero, kSign, kOverflow})
      all = concat(flags.flag(place), resized(all, place));
    return resized(all, 64);
  });
}

}  // namespace everyn::machine
