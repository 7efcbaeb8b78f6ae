#include "proofs/values_of_n.hpp"

#include <unordered_map>

namespace everyn::proofs {
namespace {

constexpr int kVariables = 64;

bool is_leaf(BDD node) { return node < 2; }

// The most significant bit comes first, so a walk that tries 0 before 1 meets N in order.
int level_of(BDD node) { return is_leaf(node) ? kVariables : bdd_var(node); }

BDD branch(BDD node, int level, bool one) {
  if (level_of(node) != level) return node;
  return one ? bdd_high(node) : bdd_low(node);
}

// The solutions among the variables from `level` on.
Count count_from(BDD node, int level, std::unordered_map<int, Count>& known) {
  const int own = level_of(node);
  if (is_leaf(node)) return Count{node == 1 ? 1U : 0U} << (own - level);
  if (!known.contains(node)) {
    const Count both =
        count_from(bdd_low(node), own + 1, known) + count_from(bdd_high(node), own + 1, known);
    known.emplace(node, both);
  }
  return known.at(node) << (own - level);
}

void collect(BDD node, int level, u64 prefix, std::size_t most, std::vector<u64>& found) {
  if (node == 0 || found.size() >= most) return;
  if (level == kVariables) {
    found.push_back(prefix);
    return;
  }
  collect(branch(node, level, false), level + 1, 2 * prefix, most, found);
  collect(branch(node, level, true), level + 1, 2 * prefix + 1, most, found);
}

// The least or the greatest solution that starts with `prefix`. The node must have one.
u64 extreme(BDD node, int level, u64 prefix, bool greatest) {
  for (; level < kVariables; ++level) {
    const bool one = (branch(node, level, greatest) != 0) == greatest;
    node = branch(node, level, one);
    prefix = 2 * prefix + (one ? 1 : 0);
  }
  return prefix;
}

void collect_tiles(BDD node, int level, u64 prefix, int tile_depth,
                   std::unordered_map<int, Count>& known, std::vector<FailingTile>& found) {
  if (node == 0) return;
  if (level == tile_depth) {
    found.push_back({{extreme(node, level, prefix, false), extreme(node, level, prefix, true)},
                     count_from(node, level, known)});
    return;
  }
  collect_tiles(branch(node, level, false), level + 1, 2 * prefix, tile_depth, known, found);
  collect_tiles(branch(node, level, true), level + 1, 2 * prefix + 1, tile_depth, known, found);
}

}  // namespace

Input::Input(Range range) {
  std::array<Bit, kVariables> bits;
  for (unsigned i = 0; i < bits.size(); ++i) bits[i] = Bit::variable(kVariables - 1 - i);
  n = Word::of(bits);
  in_range = ~((n < Word(range.first)) | (Word(range.last) < n));
  for (Bit& bit : bits) bit = bit.constrained_to(in_range.bit(0));
  n = Word::of(bits);
}

u64 value_at(const Word& word, u64 n) {
  std::vector<bool> variables(kVariables);
  for (unsigned i = 0; i < variables.size(); ++i)
    variables[kVariables - 1 - i] = (n >> i & 1U) == 1;
  u64 value = 0;
  for (unsigned i = 0; i < word.width(); ++i)
    value |= static_cast<u64>(word.bit(i).at(variables)) << i;
  return value;
}

std::vector<Region> regions_of(const Bit& failing, Range range, const Describe& describe) {
  const unsigned level = level_for_tiles(range.size());
  std::unordered_map<int, Count> known;
  std::vector<FailingTile> tiles;
  collect_tiles(failing.node(), 0, 0, kVariables - static_cast<int>(level), known, tiles);
  return regions_of(tiles, level, describe);
}

Result result_of(std::vector<Conclusion> conclusions, const Word& failing, const Request& request,
                 const Describe& describe) {
  const Bit set = failing.bit(0);
  std::unordered_map<int, Count> known;
  Result result{std::move(conclusions), count_from(set.node(), 0, known)};
  std::vector<u64> smallest;
  collect(set.node(), 0, 0, request.max_listed, smallest);
  for (const u64 n : smallest) result.smallest.push_back(describe(n));
  result.regions = regions_of(set, request.range, describe);
  return result;
}

}  // namespace everyn::proofs
