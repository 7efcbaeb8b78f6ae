// A word of bits that may depend on the input. Operations fold constants, and otherwise only note
// what is to be done. The work happens when a bit is asked for, so what nobody reads costs nothing.
//
// A word rests either on decision diagrams or on named variables. The first kind can be asked
// anything. The second is a term, which can only be written out for a solver (smt.hpp).
#pragma once

#include <boost/intrusive_ptr.hpp>
#include <memory>
#include <optional>
#include <span>

#include "symbolic/diagrams.hpp"

namespace everyn::symbolic {

struct Node;
void intrusive_ptr_add_ref(Node* node);
void intrusive_ptr_release(Node* node);

/// A word of one bit is a condition, and so also the set of inputs for which it holds. Words of
/// more than 128 bits can only be cut, joined, chosen between and compared for equality.
class Word {
 public:
  static constexpr unsigned kMostBits = 256;

  /// False.
  Word() = default;
  explicit Word(u64 value) : number_(value), width_(64) {}
  Word(unsigned width, u128 value)
      : number_(width < 128 ? value & ((u128{1} << width) - 1) : value), width_(width) {}
  explicit Word(Node& node);  ///< One that was made with new.

  static Word truth(bool value) { return {1, value ? 1U : 0U}; }

  /// Least significant first.
  static Word of(std::span<const Bit> bits);

  /// A term that is called a0, a1 and so on.
  static Word variable(unsigned number, unsigned width);

  [[nodiscard]] unsigned width() const { return width_; }
  [[nodiscard]] bool is_constant() const { return !node_; }
  [[nodiscard]] bool is(u128 value) const { return !node_ && number_ == value; }
  [[nodiscard]] bool is_term() const;

  /// Of a constant. They are 0 for any other word.
  [[nodiscard]] u128 number() const { return number_; }
  [[nodiscard]] u64 low_number() const { return static_cast<u64>(number_); }

  /// A constant of this width.
  [[nodiscard]] Word like(u128 value) const { return {width_, value}; }
  [[nodiscard]] Word ones() const { return like(~u128{0}); }

  /// Whether both are one constant or one node. Words that are not may still be equal.
  [[nodiscard]] bool identical(const Word& other) const {
    return node_ == other.node_ && number_ == other.number_;
  }

  // These are not for terms. They throw TooHard.
  [[nodiscard]] Bit bit(unsigned place) const;
  [[nodiscard]] std::vector<Bit> bits() const;

  [[nodiscard]] Node* node() const { return node_.get(); }

 private:
  u128 number_ = 0;
  boost::intrusive_ptr<Node> node_;
  unsigned width_ = 1;
};

// Operands have the same width, and numbers are unsigned.
Word operator+(const Word& a, const Word& b);
Word operator-(const Word& a, const Word& b);
Word operator*(const Word& a, const Word& b);
Word operator&(const Word& a, const Word& b);
Word operator|(const Word& a, const Word& b);
Word operator^(const Word& a, const Word& b);
Word operator<(const Word& a, const Word& b);
Word operator==(const Word& a, const Word& b);
inline Word operator~(const Word& a) { return a ^ a.ones(); }
inline Word operator!=(const Word& a, const Word& b) { return ~(a == b); }
inline Word operator&&(const Word& a, const Word& b) { return a & b; }
inline Word operator||(const Word& a, const Word& b) { return a | b; }
inline Word any(const Word& x) { return x != x.like(0); }

/// By zero, the quotient is 0 and the remainder is x, as in base/bits.hpp.
Word quotient(const Word& x, const Word& by);
Word modulo(const Word& x, const Word& by);

/// `by` has any width. A shift by the width or more leaves only zeros, or only the sign.
Word shift_left(const Word& x, const Word& by);
Word shift_right(const Word& x, const Word& by);
Word shift_right_signed(const Word& x, const Word& by);

Word popcount(const Word& x);
Word top_bit(const Word& x);

/// The width, for 0.
Word ctz(const Word& x);
Word clz(const Word& x);

Word choose(const Word& condition, const Word& yes, const Word& no);
Word extract(const Word& x, unsigned low, unsigned width);
Word concat(const Word& high, const Word& low);
Word resized(const Word& x, unsigned width, bool is_signed = false);
inline Word sign_of(const Word& x) { return extract(x, x.width() - 1, 1); }

/// Disjoint sets of inputs, each with a word of its own. See select().
struct Partition {
  explicit Partition(std::vector<Word> parts);

  std::vector<Word> sets;
  std::vector<Word> selectors;  ///< Each tells one set from those before it.
  Word all;
};

/// For each set its word. For other inputs it may be anything.
Word select(const std::shared_ptr<const Partition>& partition, std::vector<Word> words);

/// Whether it holds for some input. For a term: whether it may.
bool ever(const Word& condition);

// These equal x for the inputs in `care`, and may be anything for the others.

/// Its diagrams tend to be smaller.
Word simplified(const Word& x, const Word& care);

/// Each bit that is the same for all of `care` is a constant.
Word narrowed(const Word& x, const Word& care);

/// A constant, if x has only one value for all of `care`, and otherwise x.
Word constant_if_fixed(const Word& x, const Word& care);

}  // namespace everyn::symbolic
