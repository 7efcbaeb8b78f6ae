#include "machine/addresses.hpp"

#include <bit>

namespace everyn::machine {
namespace {

Datum with_drift(const Datum& x, const Word& drift) {
  return {x.value, x.undefined, drift, x.doubt};
}

Datum combined(Logic kind, const Datum& a, const Datum& b) {
  if (kind == Logic::bit_and) return a & b;
  return kind == Logic::bit_or ? a | b : a ^ b;
}

}  // namespace

Datum Addresses::term(const Datum& x) const {
  return x.width() >= (process.may_see_addresses() ? 64 : 32) ? x : process.without_drift(x);
}

// An address stays one if only bits change that are the same in every run.
Datum Addresses::logic(Logic kind, const Datum& a, const Datum& b) const {
  if (a.drift.is(0) && b.drift.is(0)) return combined(kind, a, b);
  if (a.drift.is(0)) return logic(kind, b, a);
  if (kind == Logic::bit_xor && difference(a, b).is(0)) return a ^ b;
  const Datum other = process.without_drift(b);
  const Word changed = (kind == Logic::bit_and ? ~other.value : other.value) | other.undefined;
  const Word fixed = process.may_see_addresses() ? a.value.like(Layout::kPageBytes - 1)
                                                 : ~from_lowest_one(a.drift);
  return choose(any(changed & ~fixed) | any(b.drift),
                combined(kind, process.without_drift(a), other),
                with_drift(combined(kind, a, other), term(a).drift));
}

Datum Addresses::shift_left(const Datum& x, const Datum& by) const {
  const Datum places = process.without_drift(by);
  const Datum own = x.width() == 64 ? x : process.without_drift(x);
  return with_drift(shifted(symbolic::shift_left, own, places),
                    symbolic::shift_left(own.drift, places.value));
}

// Even the C library may not see the upper bits, or printf could give an address away.
Datum Addresses::shift_right(const Datum& x, const Datum& by, bool is_signed) const {
  const auto shift = is_signed ? symbolic::shift_right_signed : symbolic::shift_right;
  const Datum places = process.without_drift(by);
  if (x.drift.is(0) || process.is_checked) return shifted(shift, x, places);
  const Word drift = symbolic::shift_right(x.drift, places.value);
  const Word is_exact = Word::truth(x.width() == 64) & ~sign_of(x.drift) & ~sign_of(x.value) &
                        (symbolic::shift_left(drift, places.value) == x.drift);
  return choose(
      is_exact, with_drift(shifted(shift, x, places), drift),
      shifted(shift, x.blurred(from_lowest_one(x.drift), {Doubt::Cause::address, process.at}),
              places));
}

Datum Addresses::equal(const Datum& a, const Datum& b) const {
  return compared(a, b, machine::equal(a, b), false);
}

Datum Addresses::less(const Datum& a, const Datum& b, bool is_signed) const {
  return compared(a, b, machine::less(a, b, is_signed), true);
}

// Whether it points into its own region, or is a number that no address is equal to.
Word Addresses::is_ordinary(const Word& value, u64 drift) const {
  const Word is_no_address = ~(value - Word(Layout::kPageBytes) < Word(u64{1} << 57U));
  const Region* const region = process.layout.region_with(drift);
  Word inside;
  if (region != nullptr) inside = ~(region->size < value - Word(region->first));
  if (region != nullptr && region->is_heap()) {
    const Datum life = bit_of(state.read(region->life()), 0);
    inside = inside & life.value & ~life.undefined;
  }
  return drift == 0 ? inside | is_no_address : inside;
}

// `result` is what the comparison gives in this layout.
Datum Addresses::compared(const Datum& a, const Datum& b, Datum result, bool is_order) const {
  if ((a.drift.is(0) && b.drift.is(0)) || process.may_see_addresses()) return result;
  const Doubt doubt{Doubt::Cause::address, process.at};
  if (a.width() != 64)
    return result.blurred(is_order ? any(a.drift | b.drift) : a.drift != b.drift, doubt);
  const symbolic::Cases firsts = cases_of(a.drift, state.guard);
  Word unsure = firsts.rest | (any(a.drift | b.drift) & any(a.undefined | b.undefined));
  for (const Case& first : firsts.known) {
    const symbolic::Cases seconds = cases_of(b.drift, first.inputs);
    unsure = unsure | seconds.rest;
    for (const auto& [drift, inputs] : seconds.known) {
      if (drift == first.value) {
        // One of two that are far apart could wrap around.
        const Word far = Word(u64{1} << 33U) < a.value - b.value + Word(u64{1} << 32U);
        if (is_order && drift != 0) unsure = unsure | (inputs & far);
        continue;
      }
      unsure =
          unsure | (inputs & ~(is_ordinary(a.value, first.value) & is_ordinary(b.value, drift)));
      const Region* const own = process.layout.region_with(first.value);
      const Region* const other = process.layout.region_with(drift);
      if (is_order && own != other && own != nullptr && other != nullptr && own->drift != 0 &&
          other->drift != 0)
        result.value =
            choose(simplified(inputs, state.guard), process.lies_below(*own, *other), result.value);
    }
  }
  return result.blurred(constant_if_fixed(unsure, state.guard), doubt);
}

Datum Addresses::realigned(const Datum& pointer, const Datum& mask) const {
  const u64 alignment = 0 - mask.value.low_number();
  if (process.may_see_addresses() || !pointer.value.is_constant() || !pointer.drift.is_constant() ||
      !std::has_single_bit(alignment) || pointer.drift.low_number() % alignment == 0 ||
      process.layout.region_with(pointer.drift.low_number()) != &process.layout.stack()) {
    return logic(Logic::bit_and, pointer, mask);
  }
  return with_drift(pointer & mask,
                    Word(process.layout.realigned(pointer.value.low_number(),
                                                  pointer.drift.low_number(), alignment)));
}

}  // namespace everyn::machine
