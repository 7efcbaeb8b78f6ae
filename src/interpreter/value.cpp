#include "interpreter/value.hpp"

#include <array>
#include <bit>

#include "base/contract.hpp"

namespace everyn::interpreter {
namespace {

u128 sign_extended(const Value& a) {
  const u128 sign = u128{1} << (a.width() - 1);
  return (a.number() ^ sign) - sign;
}

u128 counted_bits(Op op, const Value& a) {
  unsigned count = 0;
  for (unsigned i = 0; i < a.width(); ++i) {
    const bool one = (a.number() >> (op == Op::clz ? a.width() - 1 - i : i) & 1U) == 1;
    if (one && op != Op::popcount) break;
    if (one || op != Op::popcount) ++count;
  }
  return count;
}

u128 shifted_right_signed(const Value& a, u128 by) {
  const u128 fill = sign_extended(a) >> (kMaxWidth - 1) == 1 ? ~u128{0} : 0;
  return by < a.width() ? ((sign_extended(a) ^ fill) >> by) ^ fill : fill;
}

u128 folded(const Operation& of) {
  const u128 a = of[0].number();
  const u128 b = of.operands.back()->number();
  const u128 sign = u128{1} << (of[0].width() - 1);
  switch (of.op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return b == 0 ? ~u128{0} : a / b;
    case Op::remainder: return b == 0 ? a : a % b;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shift_left: return b < of.width ? a << b : 0;
    case Op::shift_right: return b < of.width ? a >> b : 0;
    case Op::shift_right_signed: return shifted_right_signed(of[0], b);
    case Op::equal: return static_cast<u128>(a == b);
    case Op::less: return static_cast<u128>(a < b);
    case Op::less_signed: return static_cast<u128>((a ^ sign) < (b ^ sign));
    case Op::choose: return a != 0 ? of[1].number() : b;
    case Op::extract: return a >> of.low;
    case Op::concat: return a << of[1].width() | b;
    case Op::sign_extend: return sign_extended(of[0]);
    case Op::popcount:
    case Op::clz:
    case Op::ctz: break;
  }
  return counted_bits(of.op, of[0]);
}

Value evaluated(Op op, unsigned width, std::initializer_list<const Value*> operands,
                unsigned low = 0) {
  ensure(width > 0 && width <= kMaxWidth, "a value has 1 to 128 bits");
  const Operation operation{op, width, {operands.begin(), operands.size()}, low};
  for (const Value* operand : operands) {
    if (!operand->is_constant()) return operand->symbol()->apply(operation);
  }
  return {width, folded(operation)};
}

void require_same_width(const Value& a, const Value& b) {
  ensure(a.width() == b.width(), "the operands of an operation have one width");
}

Value compared(Op op, const Value& a, const Value& b) {
  require_same_width(a, b);
  return a.identical(b) ? Value::truth(op == Op::equal) : evaluated(op, 1, {&a, &b});
}

bool commutes(Op op) {
  return op == Op::add || op == Op::multiply || op == Op::bit_and || op == Op::bit_or ||
         op == Op::bit_xor;
}

}  // namespace

Value apply(Op op, const Value& a, const Value& b) {
  require_same_width(a, b);
  if (a.is_constant() && !b.is_constant() && commutes(op)) return apply(op, b, a);
  const bool is_and_or = op == Op::bit_and || op == Op::bit_or;
  if (b.is(0) && op != Op::divide) return op == Op::bit_and || op == Op::multiply ? b : a;
  if (is_and_or && b.identical(Value::ones(b.width()))) return op == Op::bit_and ? a : b;
  if ((is_and_or && a.identical(b)) || (op == Op::multiply && b.is(1))) return a;
  return evaluated(op, a.width(), {&a, &b});
}

Value apply(Op op, const Value& a) { return evaluated(op, a.width(), {&a}); }

Value equal(const Value& a, const Value& b) { return compared(Op::equal, a, b); }
Value less(const Value& a, const Value& b) { return compared(Op::less, a, b); }
Value less_signed(const Value& a, const Value& b) { return compared(Op::less_signed, a, b); }

Value choose(const Value& condition, const Value& yes, const Value& no) {
  require_same_width(yes, no);
  if (condition.is(1) || yes.identical(no)) return yes;
  return condition.is(0) ? no : evaluated(Op::choose, yes.width(), {&condition, &yes, &no});
}

// A diagram can leave out the complement, which is a whole copy.
Value and_not(const Value& a, const Value& b) {
  return !b.is_constant() && b.symbol()->is_canonical() ? choose(b, a.like(0), a) : a & ~b;
}

Value extract(const Value& a, unsigned low, unsigned width) {
  ensure(low + width <= a.width(), "extracted bits lie in their value");
  return width == a.width() ? a : evaluated(Op::extract, width, {&a}, low);
}

Value concat(const Value& high, const Value& low) {
  return evaluated(Op::concat, high.width() + low.width(), {&high, &low});
}

Value resized(const Value& a, unsigned width, bool is_signed) {
  if (width <= a.width()) return extract(a, 0, width);
  return is_signed ? evaluated(Op::sign_extend, width, {&a})
                   : concat(Value(width - a.width(), 0), a);
}

Value simplified(const Value& value, const Value& care) {
  if (value.is_constant() || care.is_constant()) return value;
  return value.symbol()->simplified(value, care);
}

}  // namespace everyn::interpreter
