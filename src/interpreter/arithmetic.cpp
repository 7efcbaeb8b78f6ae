#include "interpreter/arithmetic.hpp"

namespace everyn::interpreter {
namespace {

constexpr std::string_view kOverflow = "signed overflow";
constexpr std::string_view kBadDivision = "division by zero, or of the least integer by -1";
constexpr std::string_view kBadShift = "shift out of range";

Value negated_if(const Value& condition, const Value& x) {
  return ever(condition) ? choose(condition, x.like(0) - x, x) : x;
}

Value magnitude(const Value& x) { return negated_if(sign_of(x), x); }
Value least_like(const Value& x) { return x.like(u128{1} << (x.width() - 1)); }

Value divided(LLVMOpcode opcode, const Value& a, const Value& b, Flow& flow) {
  flow.undefined(~nonzero(b), kBadDivision);
  if (opcode == LLVMUDiv) return apply(Op::divide, a, b);
  if (opcode == LLVMURem) return apply(Op::remainder, a, b);
  flow.undefined(equal(b, Value::ones(b.width())) & equal(a, least_like(a)), kBadDivision);
  if (opcode == LLVMSRem)
    return negated_if(sign_of(a), apply(Op::remainder, magnitude(a), magnitude(b)));
  return negated_if(sign_of(a) ^ sign_of(b), apply(Op::divide, magnitude(a), magnitude(b)));
}

Value binary_value(LLVMOpcode opcode, const Value& a, const Value& b, Flow& flow) {
  switch (opcode) {
    case LLVMAdd: return a + b;
    case LLVMSub: return a - b;
    case LLVMMul: return a * b;
    case LLVMAnd: return a & b;
    case LLVMOr: return a | b;
    case LLVMXor: return a ^ b;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: break;
    default: return divided(opcode, a, b, flow);
  }
  flow.undefined(~less(b, b.like(b.width())), kBadShift);
  if (opcode == LLVMShl) return apply(Op::shift_left, a, b);
  return apply(opcode == LLVMLShr ? Op::shift_right : Op::shift_right_signed, a, b);
}

// A bit field is read and written with masks and shifts, while its neighbours may be uninitialised.
std::optional<Datum> with_unset_bits(LLVMOpcode opcode, const Datum& a, const Datum& b,
                                     Flow& flow) {
  if (a.unset.is(0) || !b.unset.is(0) || !a.object.is(kNoObject) || !b.object.is(kNoObject))
    return std::nullopt;
  const bool moves = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
  if (opcode != LLVMOr && !((moves || opcode == LLVMAnd) && b.bits.is_constant()))
    return std::nullopt;
  Datum result(binary_value(opcode, a.bits, b.bits, flow));
  result.unset = opcode == LLVMOr ? a.unset : binary_value(opcode, a.unset, b.bits, flow);
  return result;
}

Datum with_overflow(std::string_view name, const Value& a, const Value& b, Flow& flow) {
  const bool is_signed = name.starts_with('s');
  Value result;
  Value overflows;
  if (name.substr(1, 3) == "mul") {
    if (2 * a.width() > kMaxWidth) flow.refuse("a checked multiplication of more than 64 bits");
    const Value full = resized(a, 2 * a.width(), is_signed) * resized(b, 2 * a.width(), is_signed);
    result = extract(full, 0, a.width());
    overflows = ~equal(full, resized(result, full.width(), is_signed));
  } else if (name.substr(1, 3) == "add") {
    result = a + b;
    overflows = is_signed ? (sign_of(a) ^ sign_of(result)) & (sign_of(b) ^ sign_of(result))
                          : less(result, a);
  } else {
    result = a - b;
    overflows = is_signed ? (sign_of(a) ^ sign_of(result)) & (sign_of(a) ^ sign_of(b)) : less(a, b);
  }
  Datum pair;
  pair.fields = {Datum(result), Datum(overflows)};
  return pair;
}

Value reversed_in_groups(const Value& x, unsigned group) {
  Value reversed = extract(x, 0, group);
  for (unsigned low = group; low < x.width(); low += group)
    reversed = concat(reversed, extract(x, low, group));
  return reversed;
}

Value funnel_shift(bool left, const Value& high, const Value& low, const Value& amount) {
  const Value width = amount.like(amount.width());
  const Value by = apply(Op::remainder, amount, width);
  return apply(Op::shift_left, high, left ? by : width - by) |
         apply(Op::shift_right, low, left ? width - by : by);
}

}  // namespace

Datum binary(LLVMOpcode opcode, const Datum& a, const Datum& b, Flow& flow) {
  if (auto partial = with_unset_bits(opcode, a, b, flow)) return std::move(*partial);
  if (opcode == LLVMSub && !b.object.is(kNoObject)) {
    require_usable(a, flow);
    require_usable(b, flow);
    flow.refuse_if(~equal(a.object, b.object), "the distance between two objects");
    return Datum(a.bits - b.bits);
  }
  const Value& left = integer(a, flow);
  return Datum(binary_value(opcode, left, integer(b, flow), flow));
}

void require_shift(const Datum& count, unsigned width, Flow& flow) {
  const Value& places = integer(count, flow);
  flow.undefined(~less(places, places.like(width)), kBadShift);
}

Datum checked_negation(const Datum& a, Flow& flow) {
  const Value& value = integer(a, flow);
  flow.undefined(equal(value, least_like(value)), kOverflow);
  return Datum(value.like(0) - value);
}

Datum comparison(LLVMIntPredicate predicate, const Datum& a, const Datum& b, bool may_order_objects,
                 Flow& flow) {
  require_usable(a, flow);
  require_usable(b, flow);
  const Value together = equal(a.object, b.object);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
    if (!together.is(1)) {
      flow.refuse_if(~together & ((~nonzero(a.object) & nonzero(a.bits)) |
                                  (~nonzero(b.object) & nonzero(b.bits))),
                     "a comparison of an address with a number");
    }
    const Value alike = together & equal(a.bits, b.bits);
    return Datum(predicate == LLVMIntEQ ? alike : ~alike);
  }
  if (!may_order_objects) flow.refuse_if(~together, "the order of two objects in memory");
  const auto below = [&](const Datum& x, const Datum& y) {
    return choose(together,
                  predicate >= LLVMIntSGT ? less_signed(x.bits, y.bits) : less(x.bits, y.bits),
                  less(x.object, y.object));
  };
  switch (predicate) {
    case LLVMIntULT:
    case LLVMIntSLT: return Datum(below(a, b));
    case LLVMIntUGT:
    case LLVMIntSGT: return Datum(below(b, a));
    case LLVMIntULE:
    case LLVMIntSLE: return Datum(~below(b, a));
    default: return Datum(~below(a, b));
  }
}

std::optional<Datum> integer_intrinsic(std::string_view name, const std::vector<Datum>& arguments,
                                       Flow& flow) {
  const auto at = [&](std::size_t i) { return integer(arguments.at(i), flow); };
  if (name.ends_with(".with.overflow")) return with_overflow(name, at(0), at(1), flow);
  if (name == "ctpop") return Datum(apply(Op::popcount, at(0)));
  // The sanitizer's check stands before a count of 0. Without one, as in ffs, the count is not
  // used.
  if (name == "ctlz" || name == "cttz")
    return Datum(apply(name == "ctlz" ? Op::clz : Op::ctz, at(0)));
  if (name == "bswap") return Datum(reversed_in_groups(at(0), 8));
  if (name == "bitreverse") return Datum(reversed_in_groups(at(0), 1));
  if (name == "fshl" || name == "fshr")
    return Datum(funnel_shift(name == "fshl", at(0), at(1), at(2)));
  if (name == "abs") {
    flow.undefined(at(1) & equal(at(0), least_like(at(0))), kOverflow);
    return Datum(magnitude(at(0)));
  }
  return std::nullopt;
}

// The numbers are those of SanitizerHandler in clang 14.
std::string_view trap_text(u64 check) {
  switch (check) {
    case 0:
    case 12:
    case 13:
    case 21: return kOverflow;
    case 1: return "reaching code that is marked unreachable";
    case 3: return kBadDivision;
    case 8: return "clz or ctz of 0";
    case 10: return "a bool or an enumeration with an invalid value";
    case 11: return "the end of a function that must return a value";
    case 18: return "index out of bounds";
    case 20: return kBadShift;
    case 24: return "an array whose length is not positive";
    default: return "a failed check of clang's sanitizer";
  }
}

}  // namespace everyn::interpreter
