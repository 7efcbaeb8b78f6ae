#include "formula/circuit.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace everyn::formula {
namespace {

// With fewer inputs that vary, small gates do better, because constants fold away in them.
constexpr std::size_t kFewestToRipple = 5;
constexpr std::size_t kFewestToCount = 24;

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

Wires outputs_from(Wire first, std::size_t count, Wire above) {
  return wires_from(
      [&](std::size_t k) { return k < count ? static_cast<Wire>(first + k) : above; });
}

std::size_t varying_among(std::span<const Wire> wires) {
  return static_cast<std::size_t>(
      std::ranges::count_if(wires, [](Wire wire) { return wire != kZero && wire != kOne; }));
}

// The bits of both in turn, as far up as either may have one.
std::vector<Wire> in_turn(const Wires& a, const Wires& b) {
  std::size_t width = kWordBits;
  while (width > 0 && a[width - 1] == kZero && b[width - 1] == kZero) --width;
  std::vector<Wire> bits;
  for (std::size_t k = 0; k < width; ++k) bits.insert(bits.end(), {a[k], b[k]});
  return bits;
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
    circuit.wires = gates_.wires();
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
      case Op::popcount: return count_ones(a);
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

  Wire any(std::span<const Wire> bits) {
    std::set<Wire> distinct(bits.begin(), bits.end());
    distinct.erase(kZero);
    if (distinct.empty()) return kZero;
    if (distinct.size() == 1 || distinct.contains(kOne)) return *distinct.begin();
    return gates_.gate(GateKind::any, {distinct.begin(), distinct.end()});
  }

  Wires add(const Wires& a, const Wires& b) {
    if (b == Wires{}) return a;
    if (const auto bits = in_turn(a, b); varying_among(bits) >= kFewestToRipple)
      return outputs_from(gates_.gate(GateKind::add, bits), bits.size() / 2 + 1, kZero);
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
    if (const auto bits = in_turn(a, b); varying_among(bits) >= kFewestToRipple) {
      const Wire first = gates_.gate(GateKind::subtract, bits);
      const auto borrow = static_cast<Wire>(first + bits.size() / 2);
      return {outputs_from(first, bits.size() / 2, borrow), borrow};
    }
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

  // Full adders bring each heap down to two bits, and one addition does the rest.
  Wires total(Heaps heaps) {
    heaps.resize(kWordBits + 1);
    std::array<Wires, 2> rows{};
    for (std::size_t k = 0; k < kWordBits; ++k) {
      std::deque<Wire>& heap = heaps[k];
      std::erase(heap, kZero);
      while (heap.size() > rows.size()) {
        const Gates::Added added = gates_.add(heap[0], heap[1], heap[2]);
        heap.erase(heap.begin(), heap.begin() + 3);
        heap.push_back(added.sum);
        heaps[k + 1].push_back(added.carry);
      }
      for (std::size_t row = 0; row < heap.size(); ++row) rows[row][k] = heap[row];
    }
    return add(rows[0], rows[1]);
  }

  Wires wide_count(GateKind kind, const Wires& x) {
    return outputs_from(gates_.gate(kind, {x.begin(), x.end()}), kBitsOfACount, kZero);
  }

  Wires count_ones(const Wires& x) {
    if (varying_among(x) >= kFewestToCount) return wide_count(GateKind::count_ones, x);
    return total({{{x.begin(), x.end()}}});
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
    if (varying_among(x) >= kFewestToCount) return wide_count(GateKind::trailing_zeros, x);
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
