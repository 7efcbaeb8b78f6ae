// A bit of a result is defined only if it is the same for every value of the operands' undefined
// bits. For sums and comparisons it is enough to try those as all zeros and as all ones.
#include "machine/datum.hpp"

namespace everyn::machine {
namespace {

Word least(const Datum& x) { return x.value & ~x.undefined; }
Word greatest(const Datum& x) { return x.value | x.undefined; }
bool are_defined(const Datum& a, const Datum& b) { return a.undefined.is(0) && b.undefined.is(0); }

Datum result(const Word& value, const Word& undefined, const Datum& a, const Datum& b) {
  return {value, undefined, value.like(0), a.doubt | b.doubt};
}

bool is_unknown(const Datum& x) {
  return x.width() <= 128 && x.undefined.is(x.undefined.ones().number());
}

Datum count_of_zeros(Word (*count)(const Word&), const Datum& x) {
  if (x.undefined.is(0)) return Datum(count(x.value));
  return result(count(x.value), spread(count(least(x)) != count(greatest(x)), x.width()), x, x);
}

}  // namespace

Word spread(const Word& condition, unsigned width) {
  if (width > 128) return concat(spread(condition, width - 128), spread(condition, 128));
  return resized(condition, width, true);
}

Datum Datum::unknown(unsigned width, Doubt why) {
  return {Word(width, 0), spread(Word::truth(true), width), Word(width, 0), why};
}

Datum Datum::blurred(const Word& bits, Doubt why) const {
  if (bits.is(0)) return *this;
  if (width() <= 128) return {value, undefined | bits, drift, doubt | why};
  return concat(extract(*this, 128, 128).blurred(extract(bits, 128, 128), why),
                extract(*this, 0, 128).blurred(extract(bits, 0, 128), why));
}

Word difference(const Datum& a, const Datum& b) {
  return (a.undefined ^ b.undefined) | (((a.value ^ b.value) | (a.drift ^ b.drift)) & ~a.undefined);
}

Datum extract(const Datum& x, unsigned low, unsigned width) {
  if (x.is_plain()) return Datum(extract(x.value, low, width));
  return {extract(x.value, low, width), extract(x.undefined, low, width),
          extract(x.drift, low, width), x.doubt};
}

Datum concat(const Datum& high, const Datum& low) {
  if (high.is_plain() && low.is_plain()) return Datum(concat(high.value, low.value));
  return {concat(high.value, low.value), concat(high.undefined, low.undefined),
          concat(high.drift, low.drift), high.doubt | low.doubt};
}

Datum choose(const Word& condition, const Datum& yes, const Datum& no) {
  if (condition.is_constant()) return condition.is(1) ? yes : no;
  // What is undefined may as well have the other's value.
  const Datum& first = is_unknown(yes) ? no : yes;
  const Datum& second = is_unknown(no) ? yes : no;
  return {choose(condition, first.value, second.value),
          choose(condition, yes.undefined, no.undefined),
          choose(condition, first.drift, second.drift), yes.doubt | no.doubt};
}

Datum choose(const Datum& condition, const Datum& yes, const Datum& no) {
  if (condition.undefined.is(0)) return choose(condition.value, yes, no);
  if (yes.width() > 128) {
    return concat(choose(condition, extract(yes, 128, 128), extract(no, 128, 128)),
                  choose(condition, extract(yes, 0, 128), extract(no, 0, 128)));
  }
  return choose(condition.value, yes, no)
      .blurred(spread(condition.undefined, yes.width()) & difference(yes, no), condition.doubt);
}

Datum operator+(const Datum& a, const Datum& b) {
  const Word carries =
      are_defined(a, b) ? a.undefined : (least(a) + least(b)) ^ (greatest(a) + greatest(b));
  return {a.value + b.value, a.undefined | b.undefined | carries, a.drift + b.drift,
          a.doubt | b.doubt};
}

Datum operator-(const Datum& a, const Datum& b) {
  const Word borrows =
      are_defined(a, b) ? a.undefined : (least(a) - greatest(b)) ^ (greatest(a) - least(b));
  return {a.value - b.value, a.undefined | b.undefined | borrows, a.drift - b.drift,
          a.doubt | b.doubt};
}

Datum operator~(const Datum& x) {
  return {~x.value, x.undefined, x.drift.like(0) - x.drift, x.doubt};
}

Datum resized(const Datum& x, unsigned width, bool is_signed) {
  if (x.is_plain()) return Datum(resized(x.value, width, is_signed));
  return {resized(x.value, width, is_signed), resized(x.undefined, width, is_signed),
          resized(x.drift, width), x.doubt};
}

Datum operator*(const Datum& a, const Datum& b) {
  return result(a.value * b.value, from_lowest_one(a.undefined | b.undefined), a, b);
}

Datum operator&(const Datum& a, const Datum& b) {
  if (are_defined(a, b)) return Datum(a.value & b.value);
  return result(a.value & b.value, (a.undefined | b.undefined) & greatest(a) & greatest(b), a, b);
}

Datum operator|(const Datum& a, const Datum& b) {
  if (are_defined(a, b)) return Datum(a.value | b.value);
  return result(a.value | b.value, (a.undefined | b.undefined) & ~least(a) & ~least(b), a, b);
}

Datum operator^(const Datum& a, const Datum& b) {
  return result(a.value ^ b.value, a.undefined | b.undefined, a, b);
}

Datum equal(const Datum& a, const Datum& b) {
  if (are_defined(a, b)) return Datum(a.value == b.value);
  const Datum unlike = a ^ b;
  return result(a.value == b.value, any(unlike.undefined) & ~any(least(unlike)), a, b);
}

Datum less(const Datum& a, const Datum& b, bool is_signed) {
  if (is_signed) {
    const Datum bias = a.like(u128{1} << (a.width() - 1));
    return less(a ^ bias, b ^ bias);
  }
  if (are_defined(a, b)) return Datum(a.value < b.value);
  return result(a.value < b.value, (least(a) < greatest(b)) ^ (greatest(a) < least(b)), a, b);
}

Datum ctz(const Datum& x) { return count_of_zeros(symbolic::ctz, x); }
Datum clz(const Datum& x) { return count_of_zeros(symbolic::clz, x); }

Datum shifted(Word (*shift)(const Word&, const Word&), const Datum& x, const Datum& by) {
  if (are_defined(x, by)) return Datum(shift(x.value, by.value));
  return result(shift(x.value, by.value),
                shift(x.undefined, by.value) | spread(any(by.undefined), x.width()), x, by);
}

}  // namespace everyn::machine
