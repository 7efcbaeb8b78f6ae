// A parsed formula, and its meaning over a generic word: u64, symbolic bits or SMT terms.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/bits.hpp"

namespace everyn::formula {

/// The numbering is part of a formula's fingerprint in ledgers: add only at the end. The parser
/// writes the other operators in terms of these.
enum class Op : std::uint8_t {
  constant,
  variable,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  left,
  right,
  bit_and,
  bit_or,
  bit_xor,
  less,
  equal,
  choice,
  popcount,
  ctz,
  clz,
};

struct Node {
  Op op = Op::constant;
  std::array<std::size_t, 3> operands{};  ///< Earlier nodes.
  u64 value = 0;                          ///< A constant, or a variable's number.

  friend bool operator==(const Node&, const Node&) = default;
};

/// Operands come before their users, and the last node is the result.
using Expression = std::vector<Node>;

constexpr std::size_t arity(Op op) {
  if (op == Op::constant || op == Op::variable) return 0;
  if (op == Op::choice) return 3;
  return op == Op::popcount || op == Op::ctz || op == Op::clz ? 1 : 2;
}

template <class Word>
constexpr Word apply(Op op, const Word& a, const Word& b, const Word& c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return quotient(a, b);
    case Op::remainder: return modulo(a, b);
    case Op::left: return shift_left(a, b);
    case Op::right: return shift_right(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::less: return choose(a < b, Word(1), Word(0));
    case Op::equal: return choose(a == b, Word(1), Word(0));
    case Op::choice: return choose(a != Word(0), b, c);
    case Op::popcount: return popcount(a);
    case Op::ctz: return ctz(a);
    case Op::clz: return clz(a);
    case Op::constant:
    case Op::variable: break;
  }
  throw std::logic_error("a leaf of a formula has no operands");
}

/// `values` is scratch space, passed in so that a sweep allocates it once.
template <class Word>
Word evaluate(const Expression& expression, std::span<const Word> variables,
              std::vector<Word>& values) {
  values.clear();
  for (const Node& node : expression) {
    const auto [a, b, c] = node.operands;
    if (arity(node.op) > 0) {
      values.push_back(formula::apply(node.op, values[a], values[b], values[c]));
    } else {
      values.push_back(node.op == Op::constant ? Word(node.value) : variables[node.value]);
    }
  }
  return values.back();
}

template <class Word>
Word evaluate(const Expression& expression, const Word& n) {
  std::vector<Word> values;
  return evaluate(expression, std::span<const Word>(&n, 1), values);
}

}  // namespace everyn::formula
