// An integer of 1 to 128 bits that may depend on the input. A value of one bit is a condition, or
// equally a set of inputs.
//
// Most of what a program computes, such as counters and addresses, is the same for every input.
// Those values stay plain numbers. The rest are symbols: decision diagrams, or terms for a solver.
#pragma once

#include <memory>
#include <span>

#include "base/types.hpp"

namespace everyn::interpreter {

inline constexpr unsigned kMaxWidth = 128;

/// They mean what SMT-LIB's operations on bit vectors mean, so all are total.
enum class Op : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  shift_right_signed,
  equal,
  less,
  less_signed,
  choose,
  extract,
  concat,
  sign_extend,
  popcount,
  clz,
  ctz,
};

class Value;

struct Operation {
  Op op;
  unsigned width;  ///< Of the result.
  std::span<const Value* const> operands;
  unsigned low = 0;  ///< The first bit that is extracted.

  const Value& operator[](std::size_t i) const { return *operands[i]; }
};

class Symbol {
 public:
  virtual ~Symbol() = default;

  /// The operands are constants, or symbols of the same kind as this one.
  [[nodiscard]] virtual Value apply(const Operation& operation) const = 0;

  /// See the free function of this name.
  [[nodiscard]] virtual Value simplified(const Value& value, const Value& care) const = 0;

  /// The other is of the same kind.
  [[nodiscard]] virtual bool equals(const Symbol& other) const = 0;

  /// Whether a condition that holds for no input always comes out as a constant.
  [[nodiscard]] virtual bool is_canonical() const = 0;
};

class Value {
 public:
  Value() = default;
  Value(unsigned width, u128 number)
      : number_(width < kMaxWidth ? number & ((u128{1} << width) - 1) : number), width_(width) {}
  Value(unsigned width, std::shared_ptr<const Symbol> symbol)
      : symbol_(std::move(symbol)), width_(width) {}

  static Value truth(bool holds) { return {1, holds ? 1U : 0U}; }
  static Value ones(unsigned width) { return {width, ~u128{0}}; }

  [[nodiscard]] unsigned width() const { return width_; }
  [[nodiscard]] const Symbol* symbol() const { return symbol_.get(); }
  [[nodiscard]] bool is_constant() const { return !symbol_; }
  [[nodiscard]] bool is(u128 number) const { return !symbol_ && number_ == number; }
  [[nodiscard]] u128 number() const { return number_; }

  /// A constant of the same width.
  [[nodiscard]] Value like(u128 number) const { return {width_, number}; }

  /// If so, the two are equal for every input. If not, they may still be.
  [[nodiscard]] bool identical(const Value& other) const {
    if (symbol_ && other.symbol_)
      return symbol_ == other.symbol_ || symbol_->equals(*other.symbol_);
    return symbol_ == other.symbol_ && number_ == other.number_ && width_ == other.width_;
  }

 private:
  u128 number_ = 0;
  std::shared_ptr<const Symbol> symbol_;
  unsigned width_ = 1;
};

/// False only if the condition holds for no input.
inline bool ever(const Value& condition) { return !condition.is(0); }

/// For the operations whose result has the width of their operands.
Value apply(Op op, const Value& a, const Value& b);
Value apply(Op op, const Value& a);

inline Value operator+(const Value& a, const Value& b) { return apply(Op::add, a, b); }
inline Value operator-(const Value& a, const Value& b) { return apply(Op::subtract, a, b); }
inline Value operator*(const Value& a, const Value& b) { return apply(Op::multiply, a, b); }
inline Value operator&(const Value& a, const Value& b) { return apply(Op::bit_and, a, b); }
inline Value operator|(const Value& a, const Value& b) { return apply(Op::bit_or, a, b); }
inline Value operator^(const Value& a, const Value& b) { return apply(Op::bit_xor, a, b); }
inline Value operator~(const Value& a) { return a ^ Value::ones(a.width()); }

Value equal(const Value& a, const Value& b);
Value less(const Value& a, const Value& b);
Value less_signed(const Value& a, const Value& b);
inline Value nonzero(const Value& a) { return ~equal(a, a.like(0)); }

Value choose(const Value& condition, const Value& yes, const Value& no);
Value and_not(const Value& a, const Value& b);
Value extract(const Value& a, unsigned low, unsigned width);
Value concat(const Value& high, const Value& low);
inline Value sign_of(const Value& a) { return extract(a, a.width() - 1, 1); }

/// Cut or extended to `width`.
Value resized(const Value& a, unsigned width, bool is_signed = false);

/// Equal to `value` where `care` holds, and as simple as can cheaply be found.
Value simplified(const Value& value, const Value& care);

}  // namespace everyn::interpreter
