// Pointers into different objects are unequal here. In a real process, one object can start where
// another ends, and a string literal can be the tail of another.
#include "interpreter/memory.hpp"

namespace everyn::interpreter {
namespace {

bool may_share_bytes(const Object& a, u64 in_a, const Object& b, u64 in_b) {
  for (; in_a < a.capacity && in_b < b.capacity; ++in_a, ++in_b) {
    if (same(a.contents.read(in_a, 1), b.contents.read(in_b, 1)).is(0)) return false;
  }
  return true;
}

Value may_adjoin(const Object& first, const Value& in_first, const Value& in_second) {
  return nonzero(in_first) & equal(in_first, first.size) & ~nonzero(in_second);
}

}  // namespace

void Memory::require_comparable(const Datum& a, const Datum& b) {
  if (a.object.is(kNoObject) || b.object.is(kNoObject)) return;
  for (const Case& left : flow_.cases(a.object, flow_.guard & ~equal(a.object, b.object))) {
    for (const Case& right : flow_.cases(b.object, left.inputs)) {
      const auto found_a = objects_.find(static_cast<ObjectId>(left.number));
      const auto found_b = objects_.find(static_cast<ObjectId>(right.number));
      if (found_a == objects_.end() || found_b == objects_.end()) continue;
      const Object& x = *found_a->second;
      const Object& y = *found_b->second;
      flow_.refuse_if(
          right.inputs & (may_adjoin(x, a.bits, b.bits) | may_adjoin(y, b.bits, a.bits)),
          "a comparison of the end of one object with the start of another");
      if (x.storage != Storage::constant || y.storage != Storage::constant) continue;
      for (const Case& in_x : flow_.cases(a.bits, right.inputs)) {
        for (const Case& in_y : flow_.cases(b.bits, in_x.inputs)) {
          if (may_share_bytes(x, in_x.number, y, in_y.number))
            flow_.refuse("a comparison of pointers into constants that may share memory");
        }
      }
    }
  }
}

}  // namespace everyn::interpreter
