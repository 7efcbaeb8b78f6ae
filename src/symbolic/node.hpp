// What a word that is not constant consists of. Only this folder looks inside.
#pragma once

#include <array>
#include <bitset>

#include "symbolic/word.hpp"

namespace everyn::symbolic {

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
  choose,
  concat,
  extract,
  sign_extend,
  variable,

  // Terms have none of the following.
  select,
  simplify,
  narrow,
  finished,  ///< All of its bits are known, so it has let go of its operands.
};

struct Node {
  /// Works it out, if that has not been done.
  const Bit& bit(unsigned place);

  Op op = Op::finished;
  unsigned width = 0;
  unsigned low = 0;  ///< Where an extract starts, or a variable's number.
  bool is_term = false;
  unsigned depth = 0;  ///< Of the unfinished nodes below it.
  unsigned references = 0;
  std::array<Word, 3> operands{};
  std::shared_ptr<const Partition> partition{};  ///< Of a selection, which has these for operands.
  std::vector<Word> choices{};

  std::vector<Bit> bits{};
  std::bitset<Word::kMostBits> known{};
  unsigned known_count = 0;
  Bit carry{};  ///< Of a sum or a difference, into its first bit that is not known.
};

/// The word's node if it has that operation, and otherwise null.
inline const Node* node_of(const Word& word, Op op) {
  return word.node() != nullptr && word.node()->op == op ? word.node() : nullptr;
}

}  // namespace everyn::symbolic
