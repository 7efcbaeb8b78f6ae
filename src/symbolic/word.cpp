// Builds words. Each operation folds constants and applies the identities that keep the moves of
// machine code, which cut and join words all the time, from piling up.
#include "symbolic/word.hpp"

#include <bit>
#include <map>

#include "symbolic/node.hpp"

namespace everyn::symbolic {
namespace {

// Working a node out recurses into its operands, and so does destroying it.
constexpr unsigned kDeepestNode = 4000;

Word finish(Node& node, std::span<const Word> operands) {
  Word word(node);
  for (const Word& operand : operands) {
    if (operand.is_constant()) continue;
    node.is_term |= operand.is_term();
    node.depth = std::max(node.depth, operand.node()->depth + 1);
  }
  if (node.depth < kDeepestNode) return word;
  if (node.is_term) throw TooHard("the question has too many steps");
  return Word::of(word.bits());
}

Word make(Op op, unsigned width, std::array<Word, 3> operands, unsigned low = 0) {
  Node& node = *new Node{.op = op, .width = width, .low = low, .operands = std::move(operands)};
  return finish(node, node.operands);
}

bool are_constant(const Word& a, const Word& b) { return a.is_constant() && b.is_constant(); }
bool is_ones(const Word& x) { return x.is(x.ones().number()); }

bool negates(const Word& a, const Word& b) {
  const Node* node = node_of(a, Op::bit_xor);
  return node != nullptr && is_ones(node->operands[1]) && node->operands[0].identical(b);
}

// The g of (g & c) | (g & ~c), which is what the inputs are after an `if`.
std::optional<Word> rejoined(const Word& a, const Word& b) {
  if (negates(a, b) || negates(b, a)) return a.ones();
  const Node* x = node_of(a, Op::bit_and);
  const Node* y = node_of(b, Op::bit_and);
  if (x == nullptr || y == nullptr || !x->operands[0].identical(y->operands[0]))
    return std::nullopt;
  const auto rest = rejoined(x->operands[1], y->operands[1]);
  return rest ? std::optional{x->operands[0] & *rest} : std::nullopt;
}

// An optimiser may count a loop from N to N + 3, and reach a table through (table - N) + N. A term
// must see through that, since it cannot be asked.
class Sum {
 public:
  /// Of a + b or a - b, if all that is not constant cancels out.
  static std::optional<Word> constant_of(const Word& a, const Word& b, int sign) {
    if (!a.is_term() || !b.is_term()) return std::nullopt;
    Sum sum;
    sum.add(a, 1, kDepth);
    sum.add(b, sign, kDepth);
    const bool cancels =
        std::ranges::all_of(sum.counts_, [](const auto& part) { return part.second == 0; });
    return cancels ? std::optional{a.like(sum.constant_)} : std::nullopt;
  }

 private:
  static constexpr unsigned kDepth = 8;

  void add(const Word& x, int sign, unsigned depth) {
    const Node* const node = x.node();
    if (node == nullptr) {
      constant_ += sign > 0 ? x.number() : 0 - x.number();
    } else if (depth > 0 && (node->op == Op::add || node->op == Op::subtract)) {
      add(node->operands[0], sign, depth - 1);
      add(node->operands[1], node->op == Op::add ? sign : -sign, depth - 1);
    } else {
      counts_[node] += sign;
    }
  }

  u128 constant_ = 0;
  std::map<const Node*, int> counts_;
};

Word shifted(Op op, const Word& x, const Word& by) {
  if (x.is(0)) return x;
  const unsigned width = x.width();
  if (!by.is_constant()) return make(op, width, {x, by});
  const bool is_signed = op == Op::shift_right_signed;
  const auto places =
      static_cast<unsigned>(std::min<u128>(by.number(), width - (is_signed ? 1 : 0)));
  if (places == 0 || places == width) return places == 0 ? x : x.like(0);
  if (op == Op::shift_left) return concat(extract(x, 0, width - places), Word(places, 0));
  return resized(extract(x, places, width - places), width, is_signed);
}

Word zeros_before_one(const Word& x, bool from_top) {
  Word count(static_cast<unsigned>(std::bit_width(x.width())), x.width());
  for (unsigned i = x.width(); i-- > 0;)
    count = choose(extract(x, from_top ? x.width() - 1 - i : i, 1), count.like(i), count);
  return resized(count, x.width());
}

// A guard grows as ((g & a) & b) & c, so its left side is enough. Nothing if that does not tell.
std::optional<bool> implied_by(Word guard, const Word& condition) {
  for (;; guard = Word(guard.node()->operands[0])) {
    const Node* const both = node_of(guard, Op::bit_and);
    const Word& last = both != nullptr ? both->operands[1] : guard;
    if (last.identical(condition) || guard.identical(condition)) return true;
    if (negates(last, condition) || negates(condition, last)) return false;
    if (both == nullptr) return std::nullopt;
  }
}

Word for_inputs(Op op, const Word& x, const Word& care) {
  if (x.is_constant() || care.is_constant()) return x;
  if (!x.is_term()) return make(op, x.width(), {x, care});
  const Node* const choice = node_of(x, Op::choose);
  const auto taken = choice != nullptr ? implied_by(care, choice->operands[0]) : std::nullopt;
  return taken ? for_inputs(op, choice->operands[*taken ? 1 : 2], care) : x;
}

// The choice, if a term is one between two constants and meets a third.
const Node* small_choice(const Word& x, const Word& other) {
  const Node* const node = node_of(x, Op::choose);
  const bool is_small = node != nullptr && node->is_term && other.is_constant() &&
                        are_constant(node->operands[1], node->operands[2]);
  return is_small ? node : nullptr;
}

}  // namespace

Word::Word(Node& node) : node_(&node), width_(node.width) {}

Word Word::of(std::span<const Bit> bits) {
  const auto width = static_cast<unsigned>(bits.size());
  if (width <= 128 && std::ranges::all_of(bits, &Bit::is_constant)) {
    u128 number = 0;
    for (unsigned i = 0; i < width; ++i) number |= u128{ever(bits[i]) ? 1U : 0U} << i;
    return {width, number};
  }
  return Word(*new Node{.width = width,
                        .bits = {bits.begin(), bits.end()},
                        .known = std::bitset<kMostBits>().set(),
                        .known_count = width});
}

Word Word::variable(unsigned number, unsigned width) {
  return Word(*new Node{.op = Op::variable, .width = width, .low = number, .is_term = true});
}

bool Word::is_term() const { return node_ && node_->is_term; }

Bit Word::bit(unsigned place) const {
  return node_ ? node_->bit(place) : Bit(place < 128 && (number_ >> place & 1U) == 1);
}

std::vector<Bit> Word::bits() const {
  std::vector<Bit> all(width_);
  for (unsigned i = 0; i < width_; ++i) all[i] = bit(i);
  return all;
}

Word operator+(const Word& a, const Word& b) {
  if (are_constant(a, b)) return a.like(a.number() + b.number());
  if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
  if (auto constant = Sum::constant_of(a, b, 1)) return *constant;
  return make(Op::add, a.width(), {a, b});
}

Word operator-(const Word& a, const Word& b) {
  if (are_constant(a, b) || a.identical(b)) return a.like(a.number() - b.number());
  if (auto constant = Sum::constant_of(a, b, -1)) return *constant;
  return b.is(0) ? a : make(Op::subtract, a.width(), {a, b});
}

Word operator*(const Word& a, const Word& b) {
  if (are_constant(a, b)) return a.like(a.number() * b.number());
  if (a.is_constant()) return b * a;
  if (b.is(0) || b.is(1)) return b.is(0) ? b : a;
  return make(Op::multiply, a.width(), {a, b});
}

Word operator&(const Word& a, const Word& b) {
  if (are_constant(a, b)) return a.like(a.number() & b.number());
  if (a.is_constant()) return b & a;
  if (b.is(0) || a.identical(b)) return b;
  return is_ones(b) ? a : make(Op::bit_and, a.width(), {a, b});
}

Word operator|(const Word& a, const Word& b) {
  if (are_constant(a, b)) return a.like(a.number() | b.number());
  if (a.is_constant()) return b | a;
  if (is_ones(b) || a.identical(b)) return b;
  if (auto whole = rejoined(a, b)) return *whole;
  return b.is(0) ? a : make(Op::bit_or, a.width(), {a, b});
}

Word operator^(const Word& a, const Word& b) {
  if (are_constant(a, b) || a.identical(b)) return a.like(a.number() ^ b.number());
  if (a.is_constant()) return b ^ a;
  const Node* inner = node_of(a, Op::bit_xor);
  if (inner != nullptr && inner->operands[1].identical(b)) return inner->operands[0];
  return b.is(0) ? a : make(Op::bit_xor, a.width(), {a, b});
}

Word operator<(const Word& a, const Word& b) {
  if (are_constant(a, b)) return Word::truth(a.number() < b.number());
  return a.identical(b) || b.is(0) ? Word() : make(Op::less, 1, {a, b});
}

Word operator==(const Word& a, const Word& b) {
  if (are_constant(a, b) || a.identical(b)) return Word::truth(a.identical(b));
  if (a.width() == 1) return ~(a ^ b);
  if (const Node* const pick = small_choice(a, b))
    return choose(pick->operands[0], pick->operands[1] == b, pick->operands[2] == b);
  if (auto distance = Sum::constant_of(a, b, -1)) return Word::truth(distance->is(0));
  return make(Op::equal, 1, {a, b});
}

Word quotient(const Word& x, const Word& by) {
  if (by.is(0)) return by;
  if (are_constant(x, by)) return x.like(x.number() / by.number());
  return choose(any(by), make(Op::divide, x.width(), {x, by}), x.like(0));
}

Word modulo(const Word& x, const Word& by) {
  if (by.is(0)) return x;
  if (are_constant(x, by)) return x.like(x.number() % by.number());
  return make(Op::remainder, x.width(), {x, by});
}

Word shift_left(const Word& x, const Word& by) { return shifted(Op::shift_left, x, by); }
Word shift_right(const Word& x, const Word& by) { return shifted(Op::shift_right, x, by); }
Word shift_right_signed(const Word& x, const Word& by) {
  return shifted(Op::shift_right_signed, x, by);
}

Word ctz(const Word& x) { return zeros_before_one(x, false); }
Word clz(const Word& x) { return zeros_before_one(x, true); }

Word popcount(const Word& x) {
  Word count(static_cast<unsigned>(std::bit_width(x.width())), 0);
  for (unsigned i = 0; i < x.width(); ++i) count = count + resized(extract(x, i, 1), count.width());
  return resized(count, x.width());
}

Word top_bit(const Word& x) {
  Word above = sign_of(x);
  Word top = above;
  for (unsigned i = x.width() - 1; i-- > 0;) {
    top = concat(top, extract(x, i, 1) & ~above);
    above = above | extract(x, i, 1);
  }
  return top;
}

Word choose(const Word& condition, const Word& yes, const Word& no) {
  if (condition.is(1) || yes.identical(no)) return yes;
  if (condition.is(0)) return no;
  if (yes.width() == 1 && are_constant(yes, no)) return yes.is(1) ? condition : ~condition;
  return make(Op::choose, yes.width(), {condition, yes, no});
}

Word extract(const Word& x, unsigned low, unsigned width) {
  if (x.is_constant()) return {width, low < 128 ? x.number() >> low : 0};
  if (width == x.width()) return x;
  const Node& node = *x.node();
  const auto& [a, b, c] = node.operands;
  if (node.op == Op::extract) return extract(a, node.low + low, width);
  if (node.op == Op::sign_extend && low + width <= a.width()) return extract(a, low, width);
  if (node.op == Op::concat) {
    if (low >= b.width()) return extract(a, low - b.width(), width);
    if (low + width <= b.width()) return extract(b, low, width);
    return concat(extract(a, 0, low + width - b.width()), extract(b, low, b.width() - low));
  }
  // The upper half of a product is far harder than the lower.
  if (node.op == Op::multiply && low == 0 && !node.is_term && 2 * width == x.width())
    return extract(a, 0, width) * extract(b, 0, width);
  if (node.op == Op::choose && node.is_term && (b.is_constant() || c.is_constant()))
    return choose(a, extract(b, low, width), extract(c, low, width));
  if (node.op == Op::finished) return Word::of(std::span(node.bits).subspan(low, width));
  return make(Op::extract, width, {x}, low);
}

Word concat(const Word& high, const Word& low) {
  const unsigned width = high.width() + low.width();
  if (high.is(0) && low.is_constant()) return {width, low.number()};
  if (are_constant(high, low) && width <= 128)
    return {width, high.number() << low.width() | low.number()};
  if (const Node* const pick = small_choice(low, high))
    return choose(pick->operands[0], concat(high, pick->operands[1]),
                  concat(high, pick->operands[2]));
  const Node* upper = node_of(high, Op::extract);
  const Node* lower = node_of(low, Op::extract);
  if (upper != nullptr && lower != nullptr && upper->operands[0].identical(lower->operands[0]) &&
      upper->low == lower->low + lower->width) {
    return extract(lower->operands[0], lower->low, width);
  }
  return make(Op::concat, width, {high, low});
}

Word resized(const Word& x, unsigned width, bool is_signed) {
  if (width <= x.width()) return extract(x, 0, width);
  const Word sign = is_signed ? sign_of(x) : Word();
  if (sign.is_constant()) return concat(Word(width - x.width(), u128{0} - sign.number()), x);
  return make(Op::sign_extend, width, {x});
}

Partition::Partition(std::vector<Word> parts) : sets(std::move(parts)) {
  for (const Word& set : sets) {
    all = all | set;
    selectors.push_back(simplified(set, all));
  }
}

Word select(const std::shared_ptr<const Partition>& partition, std::vector<Word> words) {
  Word chosen = words.front();
  if (std::ranges::all_of(words, [&](const Word& word) { return word.identical(chosen); }))
    return chosen;
  if (words.size() > 2 && !partition->sets.front().is_term()) {
    Node& node = *new Node{.op = Op::select,
                           .width = chosen.width(),
                           .partition = partition,
                           .choices = std::move(words)};
    return finish(node, node.choices);
  }
  for (std::size_t i = 1; i < words.size(); ++i)
    chosen = choose(partition->selectors[i], words[i], chosen);
  return chosen;
}

bool ever(const Word& condition) { return condition.is_term() || ever(condition.bit(0)); }

Word simplified(const Word& x, const Word& care) { return for_inputs(Op::simplify, x, care); }
Word narrowed(const Word& x, const Word& care) { return for_inputs(Op::narrow, x, care); }

Word constant_if_fixed(const Word& x, const Word& care) {
  if (x.is_constant() || x.width() > 128) return x;
  Word fixed = narrowed(x, care);
  if (x.is_term()) return fixed;
  for (unsigned i = 0; i < x.width(); ++i) {
    if (!fixed.bit(i).is_constant()) return x;
  }
  return Word::of(fixed.bits());
}

}  // namespace everyn::symbolic
