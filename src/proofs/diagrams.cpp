#include "proofs/diagrams.hpp"

#include <unordered_map>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn::proofs {
namespace {

constexpr int kVariables = 64;
constexpr int kFirstNodes = 200'000;

bool is_leaf(BDD node) { return node < 2; }

// The most significant bit comes first, so a walk that tries 0 before 1 meets N in order.
int level_of(BDD node) { return is_leaf(node) ? kVariables : bdd_var(node); }

BDD branch(BDD node, int level, bool one) {
  if (level_of(node) != level) return node;
  return one ? bdd_high(node) : bdd_low(node);
}

// By default BuDDy would print and exit; if the hook returned, it would go on with "false".
[[noreturn]] void on_error(int code) {
  if (code == BDD_NODENUM || code == BDD_MEMORY)
    throw TooHard("the decision diagrams outgrew their cap");
  throw RunError("BuDDy failed: {}", bdd_errstring(code));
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

Diagrams::Diagrams(int max_nodes, unsigned variables) {
  const int first_nodes = std::min(kFirstNodes, max_nodes / 2);
  if (const int code = bdd_init(first_nodes, first_nodes / 4); code != 0) on_error(code);
  bdd_error_hook(on_error);
  bdd_gbc_hook(nullptr);
  bdd_setmaxnodenum(max_nodes);
  bdd_setmaxincrease(max_nodes);
  bdd_setcacheratio(4);
  bdd_setvarnum(static_cast<int>(variables));
  // BuDDy reserves a slot of its root stack before it fills it, and a collection in between reads
  // the slot. One operation of full depth leaves valid nodes in all of them.
  Bit parity;
  for (unsigned number = 0; number < variables; ++number) parity = parity ^ Bit::variable(number);
  static_cast<void>(~parity);
}

Diagrams::~Diagrams() { bdd_done(); }

Bit Bit::variable(unsigned number) { return of(bdd_ithvar(static_cast<int>(number))); }

Bit operator&(const Bit& a, const Bit& b) {
  if (a.node_ == 0 || b.node_ == 1) return a;
  return b.node_ == 0 || a.node_ == 1 ? b : Bit::of(bdd_apply(a.node_, b.node_, bddop_and));
}

Bit operator|(const Bit& a, const Bit& b) {
  if (a.node_ == 1 || b.node_ == 0) return a;
  return b.node_ == 1 || a.node_ == 0 ? b : Bit::of(bdd_apply(a.node_, b.node_, bddop_or));
}

Bit operator^(const Bit& a, const Bit& b) {
  if (b.node_ == 0) return a;
  if (a.node_ == 0) return b;
  if (a.node_ == 1 || b.node_ == 1) return a.node_ == 1 ? ~b : ~a;
  return Bit::of(bdd_apply(a.node_, b.node_, bddop_xor));
}

Bit operator~(const Bit& a) { return a.is_constant() ? Bit(!ever(a)) : Bit::of(bdd_not(a.node_)); }

Bit and_not(const Bit& a, const Bit& b) { return choose(b, Bit(), a); }

Bit choose(const Bit& condition, const Bit& yes, const Bit& no) {
  if (condition.node_ == 1 || yes == no) return yes;
  return condition.node_ == 0 ? no : Bit::of(bdd_ite(condition.node_, yes.node_, no.node_));
}

Bit Bit::constrained_to(const Bit& care) const { return of(bdd_constrain(node_, care.node_)); }

Bit Bit::simplified_for(const Bit& care) const {
  return is_constant() ? *this : of(bdd_simplify(node_, care.node_));
}

Bit Bit::given(unsigned variable, bool value) const {
  const auto number = static_cast<int>(variable);
  return of(bdd_restrict(node_, value ? bdd_ithvar(number) : bdd_nithvar(number)));
}

bool Bit::at(const std::vector<bool>& variables) const {
  BDD node = node_;
  while (!is_leaf(node))
    node = variables[static_cast<std::size_t>(bdd_var(node))] ? bdd_high(node) : bdd_low(node);
  return node == 1;
}

bool Bit::at(u64 n) const {
  BDD node = node_;
  for (int level = 0; level < kVariables; ++level)
    node = branch(node, level, (n >> (kVariables - 1 - level) & 1U) == 1);
  return node == 1;
}

Count Bit::count() const {
  std::unordered_map<int, Count> known;
  return count_from(node_, 0, known);
}

std::vector<u64> Bit::smallest(std::size_t most) const {
  std::vector<u64> found;
  collect(node_, 0, 0, most, found);
  return found;
}

std::vector<FailingTile> Bit::by_tile(unsigned level) const {
  std::unordered_map<int, Count> known;
  std::vector<FailingTile> found;
  collect_tiles(node_, 0, 0, kVariables - static_cast<int>(level), known, found);
  return found;
}

Result result_of(std::vector<Conclusion> conclusions, const Bit& failing, const Request& request,
                 const Describe& describe) {
  Result result;
  result.conclusions = std::move(conclusions);
  result.failing = failing.count();
  for (const u64 n : failing.smallest(request.max_listed)) result.smallest.push_back(describe(n));
  const unsigned level = level_for_tiles(request.range.size());
  result.regions = regions_of(failing.by_tile(level), level, describe);
  return result;
}

}  // namespace everyn::proofs
