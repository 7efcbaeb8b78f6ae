#include "symbolic/cases.hpp"

#include <set>

#include "symbolic/node.hpp"

namespace everyn::symbolic {
namespace {

constexpr std::size_t kMostCases = 1U << 17U;
constexpr std::size_t kMostGuesses = 256;

// The lowest `places` bits are still to be told apart.
void split(const Word& x, unsigned places, u64 value, const Bit& care, std::vector<Case>& found) {
  if (found.size() > kMostCases) return;
  while (places-- > 0) {
    const Bit ones = care & x.bit(places);
    if (ever(ones) && ones != care) {
      split(x, places, value, and_not(care, ones), found);
      split(x, places, value | u64{1} << places, ones, found);
      return;
    }
    if (ever(ones)) value |= u64{1} << places;
  }
  found.push_back({value, Word::of({&care, 1})});
}

// The values that a term is likely to have, as a pointer into a small table has. They need not be
// all of them, since what is left over is reported.
std::set<u64> guesses(const Word& x, unsigned depth = 12) {
  if (x.is_constant()) return {x.low_number()};
  const Node& node = *x.node();
  const auto& [a, b, c] = node.operands;
  std::set<u64> found;
  const auto for_pairs = [&](const auto& combine) {
    const std::set<u64> seconds = guesses(b, depth - 1);
    for (const u64 first : guesses(a, depth - 1)) {
      for (const u64 second : seconds)
        found.insert(combine(a.like(first), b.like(second)).low_number());
    }
  };
  switch (depth == 0 ? Op::variable : node.op) {
    case Op::choose:
      found = guesses(b, depth - 1);
      found.merge(guesses(c, depth - 1));
      break;
    case Op::add: for_pairs(std::plus()); break;
    case Op::subtract: for_pairs(std::minus()); break;
    case Op::concat: for_pairs(concat); break;
    case Op::bit_and: for_pairs(std::bit_and()); break;
    case Op::sign_extend:
      for (const u64 value : guesses(a, depth - 1))
        found.insert(resized(a.like(value), x.width(), true).low_number());
      break;
    default:
      for (u64 i = 0; i < kMostGuesses; ++i) found.insert(x.like(i).low_number());
  }
  while (found.size() > kMostGuesses) found.erase(std::prev(found.end()));
  return found;
}

}  // namespace

bool is_pick(const Word& x, unsigned depth) {
  const Node* const node = node_of(x, Op::choose);
  return x.is_constant() ||
         (node != nullptr && depth > 0 && is_pick(node->operands[1], depth - 1) &&
          is_pick(node->operands[2], depth - 1));
}

Cases cases_of(const Word& x, const Word& care) {
  if (!ever(care)) return {};
  if (x.is_constant()) return {{{x.low_number(), care}}, Word()};
  Cases cases;
  if (!x.is_term()) {
    split(x, x.width(), 0, care.bit(0), cases.known);
    return cases.known.size() > kMostCases ? Cases{{}, care} : cases;
  }
  Word covered;
  for (const u64 value : guesses(x)) {
    cases.known.push_back({value, care & (x == x.like(value))});
    covered = covered | (x == x.like(value));
  }
  cases.rest = is_pick(x) ? Word() : care & ~covered;
  return cases;
}

}  // namespace everyn::symbolic
