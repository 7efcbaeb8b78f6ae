#include "formula/circuit.hpp"

#include <algorithm>
#include <deque>

namespace everyn::formula {
namespace {

constexpr std::size_t kWordBits = 64;

// Least significant first.
using Wires = std::array<Wire, kWordBits>;

template <class WireAt>
Wires wires_from(WireAt wire_at) {
  Wires wires;
  for (std::size_t k = 0; k < kWordBits; ++k) wires[k] = wire_at(k);
  return wires;
}

Wires constant_wires(u64 value) {
  return wires_from([&](std::size_t k) { return (value >> k & 1U) == 1 ? kOne : kZero; });
}

Wires mirrored(Wires x) {
  std::ranges::reverse(x);
  return x;
}

Wires moved_up(const Wires& x, std::size_t by) {
  return wires_from([&](std::size_t k) { return k >= by ? x[k - by] : kZero; });
}

class CircuitMaker {
 public:
  std::optional<Circuit> make(const Expression& expression) {
    std::vector<Wires> values;
    for (const Node& node : expression) {
      const bool divides = node.op == Op::divide || node.op == Op::remainder;
      const Node& right = expression[node.operands[1]];
      if (divides && (right.op != Op::constant || right.value == 0)) return std::nullopt;
      values.push_back(arity(node.op) == 0 ? leaf(node) : operation(node, values, right.value));
      if (gates_.overflowed()) return std::nullopt;
    }
    Circuit circuit;
    const std::size_t low_bits = circuit.outputs.size() - 1;
    std::copy_n(values.back().begin(), low_bits, circuit.outputs.begin());
    circuit.outputs.back() = any(std::span(values.back()).subspan(low_bits));
    if (gates_.overflowed()) return std::nullopt;
    circuit.gates = gates_.all();
    return circuit;
  }

 private:
  static Wires leaf(const Node& node) {
    if (node.op == Op::constant) return constant_wires(node.value);
    return wires_from([](std::size_t k) { return static_cast<Wire>(kFirstBitOfN + k); });
  }

  Wires operation(const Node& node, const std::vector<Wires>& values, u64 divisor) {
    const Wires& a = values[node.operands[0]];
    const Wires& b = values[node.operands[1]];
    switch (node.op) {
      case Op::add: return add(a, b);
      case Op::subtract: return subtract(a, b).value;
      case Op::multiply: return multiply(a, b);
      case Op::divide: return divide(a, divisor).quotient;
      case Op::remainder: return divide(a, divisor).remainder;
      case Op::left: return shift_up(a, b);
      case Op::right: return mirrored(shift_up(mirrored(a), b));
      case Op::bit_and: return bitwise(&Gates::both, a, b);
      case Op::bit_or: return bitwise(&Gates::either, a, b);
      case Op::bit_xor: return bitwise(&Gates::differ, a, b);
      case Op::less: return {subtract(a, b).borrow};
      case Op::equal: return {gates_.inverse(any(bitwise(&Gates::differ, a, b)))};
      case Op::choice: return select(any(a), b, values[node.operands[2]]);
      case Op::popcount: return total({{{a.begin(), a.end()}}});
      case Op::ctz: return trailing_zeros(a);
      case Op::clz: return trailing_zeros(mirrored(a));
      case Op::constant:
      case Op::variable: break;
    }
    throw std::logic_error("a leaf of a formula has no operands");
  }

  Wires bitwise(Wire (Gates::*gate)(Wire, Wire), const Wires& a, const Wires& b) {
    return wires_from([&](std::size_t k) { return (gates_.*gate)(a[k], b[k]); });
  }

  Wires select(Wire condition, const Wires& yes, const Wires& no) {
    return wires_from([&](std::size_t k) { return gates_.choice(condition, yes[k], no[k]); });
  }

  // A tree, because a chain would make each gate wait for the one before.
  Wire any(std::span<const Wire> bits) {
    if (bits.size() == 1) return bits[0];
    const Wire in_lower_half = any(bits.first(bits.size() / 2));
    return gates_.either(in_lower_half, any(bits.subspan(bits.size() / 2)));
  }

  Wires add(const Wires& a, const Wires& b) {
    Gates::Added added{kZero, kZero};
    return wires_from([&](std::size_t k) {
      added = gates_.add(a[k], b[k], added.carry);
      return added.sum;
    });
  }

  struct Difference {
    Wires value{};
    Wire borrow = kZero;
  };

  Difference subtract(const Wires& a, const Wires& b) {
    Difference result;
    for (std::size_t k = 0; k < kWordBits; ++k) {
      const Wire differ = gates_.differ(a[k], b[k]);
      result.value[k] = gates_.differ(differ, result.borrow);
      result.borrow = gates_.choice(differ, b[k], result.borrow);
    }
    return result;
  }

  // Entry k holds bits that are each worth 2^k.
  using Heaps = std::vector<std::deque<Wire>>;

  Wires total(Heaps heaps) {
    heaps.resize(kWordBits + 1);
    return wires_from([&](std::size_t k) {
      std::erase(heaps[k], kZero);
      const auto take = [&] {
        if (heaps[k].empty()) return kZero;
        const Wire oldest = heaps[k].front();
        heaps[k].pop_front();
        return oldest;
      };
      while (heaps[k].size() > 1) {
        const std::array bits{take(), take(), take()};
        const Gates::Added added = gates_.add(bits[0], bits[1], bits[2]);
        heaps[k].push_back(added.sum);
        heaps[k + 1].push_back(added.carry);
      }
      return take();
    });
  }

  Wires multiply(const Wires& a, const Wires& b) {
    Heaps products(kWordBits);
    for (std::size_t i = 0; i < kWordBits; ++i) {
      for (std::size_t j = 0; i + j < kWordBits; ++j)
        products[i + j].push_back(gates_.both(a[i], b[j]));
    }
    return total(std::move(products));
  }

  struct Division {
    Wires quotient{};
    Wires remainder{};
  };

  // Long division. The remainder is never longer than the bits that have come down, so none is lost
  // at the top, and it is cut to the divisor's length, which the folding could not find by itself.
  Division divide(const Wires& x, u64 divisor) {
    const auto length = static_cast<std::ptrdiff_t>(std::bit_width(divisor - 1));
    Division result;
    for (std::size_t k = kWordBits; k-- > 0;) {
      Wires rest = moved_up(result.remainder, 1);
      rest[0] = x[k];
      const Difference less = subtract(rest, constant_wires(divisor));
      result.quotient[k] = gates_.inverse(less.borrow);
      result.remainder = select(less.borrow, rest, less.value);
      std::fill(result.remainder.begin() + length, result.remainder.end(), kZero);
    }
    return result;
  }

  Wires shift_up(Wires x, const Wires& by) {
    constexpr std::size_t kStages = 6;
    for (std::size_t stage = 0; stage < kStages; ++stage)
      x = select(by[stage], moved_up(x, std::size_t{1} << stage), x);
    return select(any(std::span(by).subspan(kStages)), {}, x);
  }

  struct LowestBit {
    Wire exists;
    Wires inverted_place;  // so that no gate is spent on inverting until the end
  };

  LowestBit lowest_bit(std::span<const Wire> bits) {
    if (bits.size() == 1) return {bits[0], {}};
    const std::size_t half = bits.size() / 2;
    const LowestBit lower = lowest_bit(bits.first(half));
    const LowestBit upper = lowest_bit(bits.subspan(half));
    LowestBit whole{gates_.either(lower.exists, upper.exists),
                    select(lower.exists, lower.inverted_place, upper.inverted_place)};
    whole.inverted_place[ctz(half)] = lower.exists;
    return whole;
  }

  Wires trailing_zeros(const Wires& x) {
    const LowestBit lowest = lowest_bit(x);
    const Wires place = bitwise(&Gates::differ, lowest.inverted_place, constant_wires(63));
    return select(lowest.exists, place, constant_wires(kWordBits));
  }

  Gates gates_;
};

}  // namespace

std::optional<Circuit> circuit_of(const Expression& expression) {
  return CircuitMaker().make(expression);
}

}  // namespace everyn::formula
