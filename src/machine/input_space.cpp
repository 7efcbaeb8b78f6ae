#include "machine/input_space.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <ranges>
#include <unordered_map>

namespace everyn::machine {
namespace {

using Wide = boost::multiprecision::uint1024_t;

constexpr unsigned kLengthBits = 5;
constexpr unsigned kTextVariables = 1 + 4 * GameText::kMostDigits;
constexpr unsigned kFreeChoices = 8192;

// As many as the count of a shift has.
constexpr unsigned kLeadingBits = 6;

// Each half of a node holds for some of all the inputs, and the node for the mean of the two.
Wide members(BDD node, std::unordered_map<int, Wide>& known) {
  if (!known.contains(node))
    known.emplace(node, (members(bdd_low(node), known) + members(bdd_high(node), known)) / 2);
  return known.at(node);
}

Word free_bits(unsigned first, unsigned count) {
  std::vector<Bit> bits;
  for (unsigned i = count; i-- > 0;) bits.push_back(Bit::variable(first + i));
  return Word::of(bits);
}

Word digits_in(const Word& n) {
  Word count(kLengthBits, 1);
  for (u64 power = 1, digits = 2; digits <= GameText::kMostDigits; ++digits)
    count = choose(n < Word(power *= 10), count, count.like(digits));
  return count;
}

}  // namespace

InputSpace::InputSpace(const code_proofs::Question& question) {
  const Axes& parameters = question.parameters;
  const bool is_program = question.subject == code_proofs::Subject::program;
  const bool has_many = is_program && parameters.size() > 1;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    for (unsigned place = parameters[i].bits; place-- > 0;) positions_.push_back({i, place, 0});
  }
  std::vector<Position*> order;
  for (Position& position : positions_) order.push_back(&position);
  if (!is_program || parameters.size() == 1 + code_proofs::kFewGames) {
    // A narrower argument often says how far to shift a wider one, and must then come before it.
    const unsigned widest = std::ranges::max(parameters, {}, &Axis::bits).bits;
    std::ranges::stable_sort(order, std::greater(), [&](const Position* p) {
      return std::pair(parameters[p->parameter].bits < widest && p->place < kLeadingBits, p->place);
    });
  }
  for (Position* position : order) position->variable = variables_++;
  // The texts come last, and of those the lengths first, as they say which digit a buffer holds.
  const unsigned games =
      is_program ? static_cast<unsigned>(parameters.size()) - (has_many ? 1 : 0) : 0;
  const unsigned lengths = variables_;
  variables_ += games * (kLengthBits + kTextVariables);
  diagrams_.emplace(question.max_nodes, variables_ + kFreeChoices, true);
  for (unsigned i = variables_ + kFreeChoices; i-- > lengths;) free_ = free_ & Bit::variable(i);
  givens_.free_choice = [this, used = std::make_shared<unsigned>(0)] {
    if (*used == kFreeChoices)
      throw NotModelled("so many comparisons of addresses or unwritten bytes are not modelled");
    return free_bits(variables_ + (*used)++, 1);
  };
  for (std::size_t i = 0; i < parameters.size(); ++i)
    givens_.arguments.push_back(add_parameter(parameters[i], i));
  if (!is_program) return;
  givens_.games.count = has_many ? resized(givens_.arguments.front(), 64) : Word(1);
  for (unsigned game = 0; game < games; ++game) {
    const std::size_t i = game + (has_many ? 1 : 0);
    givens_.games.texts.push_back(text_of(
        givens_.arguments[i], parameters[i].keys, lengths + (games - 1 - game) * kLengthBits,
        lengths + games * kLengthBits + game * kTextVariables, has_many));
  }
}

Word InputSpace::add_parameter(const Axis& axis, std::size_t parameter) {
  std::vector<Bit> bits(axis.bits);
  for (const Position& position : positions_) {
    if (position.parameter == parameter) bits[position.place] = Bit::variable(position.variable);
  }
  const Bit within = is_within(Word::of(bits), axis).bit(0);
  in_ranges_ = in_ranges_ & within;
  for (Bit& bit : bits) bit = bit.constrained_to(within);
  return bits_at(Word::of(bits), axis);
}

// Its variables start at `length` and at `variable`. What a program does with a game's length and
// its winner would otherwise carry all of that N's diagram through the buffers of the libraries.
GameText InputSpace::text_of(const Word& n, Range range, unsigned length, unsigned variable,
                             bool cuts_at_winner) {
  if (cuts_at_winner) {
    definitions_[variable] = winner_of(n).bit(0);
    symbolic::Diagrams::stand_in(Bit::variable(variable), definitions_[variable]);
  }
  const Word digits = digits_in(n);
  for (unsigned i = 0; i < kLengthBits; ++i)
    definitions_[length + kLengthBits - 1 - i] = digits.bit(i);
  const Word any_length = free_bits(length, kLengthBits);
  const Word least = digits_in(Word(range.first));
  const Word is_possible = ~(any_length < least) & ~(digits_in(Word(range.last)) < any_length);
  GameText text{n, resized(choose(is_possible, any_length, least), 64), {}};
  for (unsigned i = 0; i < GameText::kMostDigits; ++i) {
    const Word digit = free_bits(variable + 1 + 4 * i, 4);
    const Word is_digit = (digit < digit.like(10)) & (i == 0 ? any(digit) : Word::truth(true));
    text.digits.push_back(concat(Word(4, 3), choose(is_digit, digit, digit.like(1))));
  }
  return text;
}

Bit InputSpace::set_of(const Word& condition) const {
  Bit set = condition.bit(0);
  for (const auto& [variable, definition] : definitions_ | std::views::reverse)
    set = set.given(variable, definition);
  return set.for_some(free_) & in_ranges_;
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
  const auto& [parameter, place, variable] = positions_[next];
  for (const bool one : {false, true}) {
    if (found.size() < most) collect(set.given(variable, Bit(one)), next + 1, prefix, most, found);
    prefix[parameter] ^= u64{1} << place;
  }
}

std::vector<Input> InputSpace::smallest(const Bit& set, std::size_t most) const {
  std::vector<Input> found;
  Input prefix(givens_.arguments.size());
  collect(set, 0, prefix, most, found);
  return found;
}

u64 InputSpace::at(const Word& word, const Input& input) const {
  std::vector<bool> variables(variables_ + kFreeChoices);
  for (const auto& [parameter, place, variable] : positions_)
    variables[variable] = (input[parameter] >> place & 1U) == 1;
  for (const auto& [variable, definition] : definitions_)
    variables[variable] = definition.at(variables);
  u64 number = 0;
  for (unsigned i = 0; i < std::min(word.width(), 64U); ++i)
    number |= static_cast<u64>(word.bit(i).at(variables)) << i;
  return number;
}

}  // namespace everyn::machine
