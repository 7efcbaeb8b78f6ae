// What a register or a piece of memory holds: a value, and two shadows of it.
//
// `undefined` marks the bits that could be anything. They matter only if they reach a branch, an
// address or a result, so a vector routine may read past the end of a string.
//
// `drift` says how the value would change if the process lay elsewhere in memory. Each region of
// memory has a random drift, which its addresses share. Sums and differences add and subtract them,
// so the distance between two addresses in one region has none. See addresses.hpp for the rest.
#pragma once

#include "symbolic/word.hpp"

namespace everyn::machine {

using symbolic::Word;

/// Why bits are undefined, and since which instruction. Only the first two causes are the code's
/// own fault, so where two doubts meet the later cause stays.
struct Doubt {
  enum class Cause : std::uint8_t {
    never_written,
    uninitialised,
    library,
    address,
    instruction,
    earlier_call
  };

  Cause cause = Cause::never_written;
  u64 at = 0;

  friend Doubt operator|(Doubt a, Doubt b) { return b.cause > a.cause ? b : a; }
};

struct Datum {
  Datum() = default;
  explicit Datum(const Word& plain) : value(plain), undefined(plain.like(0)), drift(undefined) {}
  Datum(unsigned width, u128 number) : Datum(Word(width, number)) {}
  Datum(Word bits, Word unknown, Word moves, Doubt why)
      : value(std::move(bits)),
        undefined(std::move(unknown)),
        drift(std::move(moves)),
        doubt(undefined.is(0) ? Doubt() : why) {}

  static Datum unknown(unsigned width, Doubt why = {});
  static Datum address(u64 value, u64 drift) { return {Word(value), Word(0), Word(drift), {}}; }

  [[nodiscard]] unsigned width() const { return value.width(); }
  [[nodiscard]] Datum like(u128 number) const { return {width(), number}; }
  [[nodiscard]] bool is_plain() const { return undefined.is(0) && drift.is(0); }

  /// The same, with these bits undefined too.
  [[nodiscard]] Datum blurred(const Word& bits, Doubt why) const;

  Word value;
  Word undefined;
  Word drift;
  Doubt doubt;
};

/// A word of ones if the condition holds, and otherwise of zeros.
Word spread(const Word& condition, unsigned width);

/// Ones from the lowest 1 upwards, which is as far as a carry from there can reach.
inline Word from_lowest_one(const Word& x) { return x | (x.like(0) - x); }

/// The bits in which two data differ, shadows included.
Word difference(const Datum& a, const Datum& b);

// These keep track of the drift.
Datum extract(const Datum& x, unsigned low, unsigned width);
Datum concat(const Datum& high, const Datum& low);
Datum choose(const Word& condition, const Datum& yes, const Datum& no);
Datum choose(const Datum& condition, const Datum& yes, const Datum& no);
Datum operator+(const Datum& a, const Datum& b);
Datum operator-(const Datum& a, const Datum& b);
Datum operator~(const Datum& x);

/// A signed one must have no drift.
Datum resized(const Datum& x, unsigned width, bool is_signed = false);

// These ignore it.
Datum operator*(const Datum& a, const Datum& b);
Datum operator&(const Datum& a, const Datum& b);
Datum operator|(const Datum& a, const Datum& b);
Datum operator^(const Datum& a, const Datum& b);
Datum equal(const Datum& a, const Datum& b);
Datum less(const Datum& a, const Datum& b, bool is_signed = false);
Datum ctz(const Datum& x);
Datum clz(const Datum& x);

/// `shift` is one of the shifts of words.
Datum shifted(Word (*shift)(const Word&, const Word&), const Datum& x, const Datum& by);

inline Datum bit_of(const Datum& x, unsigned place) { return extract(x, place, 1); }
inline Datum sign_of(const Datum& x) { return bit_of(x, x.width() - 1); }
inline Datum any(const Datum& x) { return ~equal(x, x.like(0)); }

}  // namespace everyn::machine
