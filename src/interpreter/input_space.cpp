#include "interpreter/input_space.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <unordered_map>

#include "interpreter/diagram_value.hpp"

namespace everyn::interpreter {
namespace {

using proofs::Bit;
using Wide = boost::multiprecision::uint1024_t;

unsigned bits_in(const Axes& parameters) {
  unsigned bits = 0;
  for (const Axis& parameter : parameters) bits += parameter.bits;
  return bits;
}

// Each half of a node holds for some of all the inputs, and the node for the mean of the two.
Wide members(BDD node, std::unordered_map<int, Wide>& known) {
  if (!known.contains(node))
    known.emplace(node, (members(bdd_low(node), known) + members(bdd_high(node), known)) / 2);
  return known.at(node);
}

}  // namespace

InputSpace::InputSpace(const source_proofs::Question& question)
    : diagrams_(question.max_nodes, bits_in(question.parameters)) {
  const Axes& parameters = question.parameters;
  namespace circuit = proofs::circuit;
  // Each collection empties BuDDy's caches, and a loop's rounds repeat much of each other's work.
  // So the table doubles whenever it is full, which leaves a small proof with a small table.
  bdd_setminfreenodes(99);
  bdd_setcacheratio(2);
  std::vector<circuit::Bits> keys;
  for (const Axis& parameter : parameters) keys.emplace_back(parameter.bits);
  for (unsigned place = 64; place-- > 0;) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (place >= parameters[i].bits) continue;
      positions_.push_back({i, place, static_cast<unsigned>(positions_.size())});
    }
  }
  std::ranges::stable_sort(positions_, {}, &Position::argument);
  for (unsigned next = 0; auto& [argument, place, variable] : positions_) {
    if (question.subject == source_proofs::Subject::program) variable = next++;
    keys[argument][place] = Bit::variable(variable);
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto& [format, bits, range] = parameters[i];
    const Bit within = ~(circuit::less(keys[i], circuit::constant(range.first, bits)) |
                         circuit::less(circuit::constant(range.last, bits), keys[i]));
    in_ranges_ = in_ranges_ & within;
    for (Bit& bit : keys[i]) bit = bit.constrained_to(within);
    if (format == ValueFormat::signed_number) keys[i].back() = ~keys[i].back();
    arguments_.push_back(value_of(keys[i]));
  }
}

Bit InputSpace::set_of(const Value& condition) const {
  return bits_of(condition).front() & in_ranges_;
}

std::string InputSpace::count(const Bit& set) const {
  std::unordered_map<int, Wide> known{{0, 0}, {1, Wide(1) << positions_.size()}};
  return members(set.node(), known).str();
}

void InputSpace::collect(const Bit& set, std::size_t next, Input& prefix, std::size_t most,
                         std::vector<Input>& found) const {
  if (!ever(set)) return;
  if (next == positions_.size()) {
    found.push_back(prefix);
    return;
  }
  const auto& [argument, place, variable] = positions_[next];
  for (const bool one : {false, true}) {
    if (found.size() < most) collect(set.given(variable, one), next + 1, prefix, most, found);
    prefix[argument] ^= u64{1} << place;
  }
}

std::vector<Input> InputSpace::smallest(const Bit& set, std::size_t most) const {
  std::vector<Input> found;
  Input prefix(arguments_.size());
  collect(set, 0, prefix, most, found);
  return found;
}

u64 InputSpace::at(const Value& value, const Input& input) const {
  std::vector<bool> variables(positions_.size());
  for (const auto& [argument, place, variable] : positions_)
    variables[variable] = (input[argument] >> place & 1U) == 1;
  const proofs::circuit::Bits bits = bits_of(value);
  u64 number = 0;
  for (unsigned i = 0; i < std::min(value.width(), 64U); ++i)
    number |= static_cast<u64>(bits[i].at(variables)) << i;
  return number;
}

}  // namespace everyn::interpreter
