// What a register or a piece of memory holds: bits, and what is known about them.
//
// A pointer is an object's number and an offset, never an address, so no result can depend on where
// things lie. Bits that nobody set, and bits that cannot be known, may be copied but never used.
#pragma once

#include <vector>

#include "interpreter/flow.hpp"

namespace everyn::interpreter {

using ObjectId = std::uint32_t;
inline constexpr unsigned kObjectBits = 32;

inline constexpr ObjectId kNoObject = 0;  ///< An integer, or the null pointer.
inline constexpr ObjectId kUnknown = 1;   ///< Such as half of a pointer.
inline constexpr ObjectId kStale = 2;     ///< Whatever an earlier call left behind.
inline constexpr ObjectId kFirstObject = 3;

inline constexpr std::string_view kUninitialised = "use of an uninitialised value";

struct Datum {
  Value bits;
  Value unset;  ///< A mask of the bits that are uninitialised.
  Value object{kObjectBits, kNoObject};
  std::vector<Datum> fields{};  ///< Of a structure, which has nothing else.

  Datum() = default;
  explicit Datum(Value value, ObjectId of = kNoObject)
      : bits(std::move(value)), unset(bits.like(0)), object(kObjectBits, of) {}

  static Datum uninitialised(unsigned width);
  static Datum pointer(ObjectId to) { return Datum(Value(64, 0), to); }

  [[nodiscard]] unsigned width() const { return bits.width(); }
  [[nodiscard]] bool is_constant() const;
};

Datum choose(const Value& condition, const Datum& yes, const Datum& no);
Datum simplified(const Datum& datum, const Value& care);
Datum extract(const Datum& datum, unsigned low, unsigned width);
Datum concat(const Datum& high, const Datum& low);
Datum zero_extended(const Datum& datum, unsigned width);

/// The inputs for which the two are alike in every respect.
Value same(const Datum& a, const Datum& b);

/// Fails the inputs for which it is uninitialised, and refuses if it cannot be known.
void require_usable(const Datum& datum, Flow& flow);

/// The same, and it must be no pointer.
const Value& integer(const Datum& datum, Flow& flow);

}  // namespace everyn::interpreter
