#include "interpreter/diagram_value.hpp"

#include <array>
#include <functional>

namespace everyn::interpreter {
namespace {

namespace circuit = proofs::circuit;
using circuit::Bits;
using circuit::View;
using proofs::Bit;

class DiagramSymbol final : public Symbol {
 public:
  explicit DiagramSymbol(Bits bits) : bits_(std::move(bits)) {}

  [[nodiscard]] Value apply(const Operation& operation) const override;

  [[nodiscard]] Value simplified(const Value& value, const Value& care) const override {
    const Bit within = bits_of(care).front();
    Bits simpler;
    for (const Bit& bit : bits_) simpler.push_back(bit.simplified_for(within));
    return simpler == bits_ ? value : value_of(std::move(simpler));
  }

  [[nodiscard]] bool equals(const Symbol& other) const override {
    return bits_ == static_cast<const DiagramSymbol&>(other).bits_;
  }

  [[nodiscard]] bool is_canonical() const override { return true; }
  [[nodiscard]] const Bits& bits() const { return bits_; }

 private:
  Bits bits_;
};

// A constant's bits are made in `spare`.
View view_of(const Value& value, Bits& spare) {
  if (!value.is_constant()) return static_cast<const DiagramSymbol*>(value.symbol())->bits();
  spare = circuit::constant(value.number(), value.width());
  return spare;
}

Bits joined_bits(View low, View high) {
  Bits bits(low.begin(), low.end());
  bits.insert(bits.end(), high.begin(), high.end());
  return bits;
}

Bits computed(const Operation& operation, View a, View b, View c) {
  switch (operation.op) {
    case Op::add: return circuit::add(a, b);
    case Op::subtract: return circuit::subtract(a, b);
    case Op::multiply: return circuit::multiply(a, b);
    case Op::divide: return circuit::divide(a, b).quotient;
    case Op::remainder: return circuit::divide(a, b).remainder;
    case Op::bit_and: return circuit::bitwise(a, b, std::bit_and());
    case Op::bit_or: return circuit::bitwise(a, b, std::bit_or());
    case Op::bit_xor: return circuit::bitwise(a, b, std::bit_xor());
    case Op::shift_left: return circuit::shift_left(a, b);
    case Op::shift_right: return circuit::shift_right(a, b);
    case Op::shift_right_signed: return circuit::shift_right(a, b, a.back());
    case Op::equal: return {~circuit::differ(a, b)};
    case Op::less: return {circuit::less(a, b)};
    case Op::less_signed: return {circuit::less(a, b) ^ a.back() ^ b.back()};
    case Op::choose: return circuit::select(a.front(), b, c);
    case Op::extract: return joined_bits(a.subspan(operation.low, operation.width), {});
    case Op::concat: return joined_bits(b, a);
    case Op::sign_extend: return joined_bits(a, Bits(operation.width - a.size(), a.back()));
    case Op::popcount: return circuit::popcount(a);
    case Op::clz: return circuit::clz(a);
    case Op::ctz: break;
  }
  return circuit::ctz(a);
}

Value DiagramSymbol::apply(const Operation& operation) const {
  std::array<Bits, 3> spare;
  std::array<View, 3> views;
  for (std::size_t i = 0; i < operation.operands.size(); ++i)
    views[i] = view_of(operation[i], spare[i]);
  return value_of(computed(operation, views[0], views[1], views[2]));
}

}  // namespace

Value value_of(Bits bits) {
  const auto width = static_cast<unsigned>(bits.size());
  const Bit one(true);
  u128 number = 0;
  for (unsigned i = 0; i < width; ++i) {
    if (!ever(bits[i])) continue;
    if (bits[i] != one) return {width, std::make_shared<DiagramSymbol>(std::move(bits))};
    number |= u128{1} << i;
  }
  return {width, number};
}

Bits bits_of(const Value& value) {
  Bits spare;
  const View view = view_of(value, spare);
  return {view.begin(), view.end()};
}

}  // namespace everyn::interpreter
