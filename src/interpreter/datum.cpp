#include "interpreter/datum.hpp"

namespace everyn::interpreter {
namespace {

// A part of a pointer is not a pointer, and not a known integer either.
Value object_of_part(const Value& object) {
  if (object.is(kNoObject)) return object;
  return choose(less(object, object.like(kFirstObject)), object, object.like(kUnknown));
}

Datum datum_of(Value bits, Value unset, Value object) {
  Datum datum;
  datum.bits = std::move(bits);
  datum.unset = std::move(unset);
  datum.object = std::move(object);
  return datum;
}

}  // namespace

Datum Datum::uninitialised(unsigned width) {
  return datum_of(Value(width, 0), Value::ones(width), Value(kObjectBits, kNoObject));
}

bool Datum::is_constant() const {
  return bits.is_constant() && unset.is_constant() && object.is_constant();
}

Datum choose(const Value& condition, const Datum& yes, const Datum& no) {
  Datum chosen =
      datum_of(choose(condition, yes.bits, no.bits), choose(condition, yes.unset, no.unset),
               choose(condition, yes.object, no.object));
  for (std::size_t i = 0; i < yes.fields.size(); ++i)
    chosen.fields.push_back(choose(condition, yes.fields[i], no.fields.at(i)));
  return chosen;
}

Datum simplified(const Datum& datum, const Value& care) {
  Datum simpler = datum_of(simplified(datum.bits, care), simplified(datum.unset, care),
                           simplified(datum.object, care));
  for (const Datum& field : datum.fields) simpler.fields.push_back(simplified(field, care));
  return simpler;
}

Datum extract(const Datum& datum, unsigned low, unsigned width) {
  if (width == datum.width()) return datum;
  return datum_of(extract(datum.bits, low, width), extract(datum.unset, low, width),
                  object_of_part(datum.object));
}

Datum concat(const Datum& high, const Datum& low) {
  return datum_of(
      concat(high.bits, low.bits), concat(high.unset, low.unset),
      choose(nonzero(low.object), object_of_part(low.object), object_of_part(high.object)));
}

Datum zero_extended(const Datum& datum, unsigned width) {
  return width == datum.width() ? datum : concat(Datum(Value(width - datum.width(), 0)), datum);
}

Value same(const Datum& a, const Datum& b) {
  Value alike = equal(a.bits, b.bits) & equal(a.unset, b.unset) & equal(a.object, b.object);
  for (std::size_t i = 0; i < a.fields.size(); ++i)
    alike = alike & same(a.fields[i], b.fields.at(i));
  return alike;
}

void require_usable(const Datum& datum, Flow& flow) {
  if (!datum.object.is(kNoObject)) {
    flow.refuse_if(equal(datum.object, datum.object.like(kStale)),
                   "a value left by an earlier call");
    flow.refuse_if(equal(datum.object, datum.object.like(kUnknown)),
                   "a value that depends on an address or on the insides of the library");
  }
  if (!datum.unset.is(0)) flow.undefined(nonzero(datum.unset), kUninitialised);
}

const Value& integer(const Datum& datum, Flow& flow) {
  require_usable(datum, flow);
  if (!datum.object.is(kNoObject))
    flow.refuse_if(nonzero(datum.object), "arithmetic on an address");
  return datum.bits;
}

}  // namespace everyn::interpreter
