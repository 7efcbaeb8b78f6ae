// Works out the diagrams of a node's bits. An operand's bit is asked for only if it can matter.
#include "symbolic/node.hpp"

#include "base/contract.hpp"
#include "symbolic/circuits.hpp"

namespace everyn::symbolic {
namespace {

Bit bitwise_bit(Op op, const Word& a, const Word& b, unsigned place) {
  // A mask is most often the second operand.
  Bit second = b.bit(place);
  if (op == Op::bit_xor) return a.bit(place) ^ second;
  if (second == Bit(op == Op::bit_or)) return second;
  return op == Op::bit_and ? a.bit(place) & second : a.bit(place) | second;
}

Bit equality(const Word& a, const Word& b) {
  Bit differ;
  for (unsigned i = a.width(); i-- > 0 && differ != Bit(true);)
    differ = differ | (a.bit(i) ^ b.bit(i));
  return ~differ;
}

Bit narrowed_bit(const Bit& bit, const Bit& care) {
  if (bit.is_constant()) return bit;
  const Bit ones = bit & care;
  return !ever(ones) || ones == care ? Bit(ever(ones)) : bit;
}

// What a loop leaves behind is often a constant for the inputs that left in one round, and a large
// diagram for the others. If all are constants, only the sets that differ from the first cost work.
Bit selected_bit(const Node& node, unsigned place) {
  const std::vector<Word>& sets = node.partition->sets;
  std::vector<Bit> bits;
  for (const Word& choice : node.choices) bits.push_back(choice.bit(place));
  if (std::ranges::count(bits, bits.front()) == std::ssize(bits)) return bits.front();
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = narrowed_bit(bits[i], sets[i].bit(0));
  const bool are_constant = std::ranges::all_of(bits, &Bit::is_constant);
  Bit chosen = are_constant ? Bit() : bits.front();
  for (std::size_t i = 1; i < bits.size(); ++i) {
    if (are_constant && bits[i] != bits.front()) chosen = chosen | sets[i].bit(0);
    if (!are_constant && bits[i] != chosen)
      chosen = choose(node.partition->selectors[i].bit(0), bits[i], chosen);
  }
  return are_constant ? chosen ^ bits.front() : chosen;
}

// Nothing for an operation that gives all of its bits at once.
std::optional<Bit> single_bit(const Node& node, unsigned place) {
  const auto& [a, b, c] = node.operands;
  switch (node.op) {
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return bitwise_bit(node.op, a, b, place);
    case Op::equal: return equality(a, b);
    case Op::less: return circuit::less(a.bits(), b.bits());
    case Op::choose: {
      const Bit condition = a.bit(0);
      if (condition.is_constant()) return (ever(condition) ? b : c).bit(place);
      return choose(condition, b.bit(place), c.bit(place));
    }
    case Op::concat: return place < b.width() ? b.bit(place) : a.bit(place - b.width());
    case Op::extract: return a.bit(node.low + place);
    case Op::sign_extend: return a.bit(std::min(place, a.width() - 1));
    case Op::select: return selected_bit(node, place);
    case Op::simplify: return a.bit(place).simplified_for(b.bit(0));
    case Op::narrow: return narrowed_bit(a.bit(place), b.bit(0));
    default: return std::nullopt;
  }
}

circuit::Bits all_bits(const Node& node) {
  const circuit::Bits a = node.operands[0].bits();
  const circuit::Bits b = node.operands[1].bits();
  switch (node.op) {
    case Op::multiply: return circuit::multiply(a, b);
    case Op::divide: return circuit::divide(a, b).quotient;
    case Op::remainder: return circuit::divide(a, b).remainder;
    case Op::shift_left: return circuit::shift_left(a, b);
    case Op::shift_right: return circuit::shift_right(a, b);
    case Op::shift_right_signed: return circuit::shift_right(a, b, a.back());
    default: break_contract("only a word on diagrams is asked for its bits");
  }
}

circuit::UpperBits bits_around(const Node& node, unsigned place) {
  if (node.op == Op::multiply) {
    auto upper =
        circuit::product_with_reciprocal(node.operands[0].bits(), node.operands[1].bits(), place);
    if (upper) return *std::move(upper);
  }
  return {0, all_bits(node)};
}

}  // namespace

const Bit& Node::bit(unsigned place) {
  if (known[place]) return bits[place];
  bits.resize(width);
  const auto learn = [&](unsigned i, const Bit& value) {
    bits[i] = value.or_stand_in();
    known[i] = true;
    ++known_count;
  };
  if (op == Op::add || op == Op::subtract) {
    const auto step = op == Op::add ? circuit::add_bit : circuit::subtract_bit;
    for (unsigned i = known_count; i <= place; ++i)
      learn(i, step(operands[0].bit(i), operands[1].bit(i), carry));
  } else if (const auto single = single_bit(*this, place)) {
    learn(place, *single);
  } else {
    const auto [first, found] = bits_around(*this, place);
    for (auto i = static_cast<unsigned>(first); i < width; ++i) {
      if (!known[i]) learn(i, found[i - first]);
    }
  }
  if (known_count == width) {
    op = Op::finished;
    operands = {};
    partition.reset();
    choices = {};
    carry = {};
    depth = 0;
  }
  return bits[place];
}

void intrusive_ptr_add_ref(Node* node) { ++node->references; }

void intrusive_ptr_release(Node* node) {
  if (--node->references == 0) delete node;
}

}  // namespace everyn::symbolic
