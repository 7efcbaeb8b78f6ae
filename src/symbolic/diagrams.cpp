#include "symbolic/diagrams.hpp"

#include <unordered_map>

#include "base/errors.hpp"

namespace everyn::symbolic {
namespace {

constexpr int kFirstNodes = 200'000;

// By the node of a large diagram: that diagram, which is so kept alive, and its stand-in.
std::unordered_map<BDD, std::pair<Bit, Bit>> stand_ins;

// By default BuDDy would print and exit; if the hook returned, it would go on with "false".
[[noreturn]] void on_error(int code) {
  if (code == BDD_NODENUM || code == BDD_MEMORY)
    throw TooHard("the decision diagrams outgrew their cap");
  throw RunError("BuDDy failed: {}", bdd_errstring(code));
}

}  // namespace

// BuDDy rounds a size up to a prime, and takes no cap that is not above it.
Diagrams::Diagrams(int max_nodes, unsigned variables, bool starts_full) {
  const int first_nodes = starts_full ? max_nodes - 1000 : std::min(kFirstNodes, max_nodes / 2);
  if (const int code = bdd_init(first_nodes, starts_full ? first_nodes / 2 : first_nodes / 4);
      code != 0)
    on_error(code);
  bdd_error_hook(on_error);
  bdd_gbc_hook(nullptr);
  bdd_setmaxnodenum(max_nodes);
  bdd_setmaxincrease(max_nodes);
  if (!starts_full) bdd_setcacheratio(4);
  bdd_setvarnum(static_cast<int>(variables));
  // BuDDy reserves a slot of its root stack before it fills it, and a collection in between reads
  // the slot. One operation of full depth leaves valid nodes in all of them.
  Bit parity;
  for (unsigned number = variables; number-- > 0;) parity = parity ^ Bit::variable(number);
  static_cast<void>(~parity);
}

Diagrams::~Diagrams() {
  stand_ins.clear();
  bdd_done();
}

void Diagrams::stand_in(const Bit& variable, const Bit& large) {
  if (large.is_constant()) return;
  stand_ins[large.node()] = {large, variable};
  const Bit negation = ~large;
  stand_ins[negation.node()] = {negation, ~variable};
}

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

// bdd_restrict would do for a constant, but in Spot's copy of BuDDy it takes exponential time.
Bit Bit::given(unsigned variable, const Bit& value) const {
  return of(bdd_compose(node_, value.node_, static_cast<int>(variable)));
}

Bit Bit::for_some(const Bit& variables) const { return of(bdd_exist(node_, variables.node_)); }

Bit Bit::or_stand_in() const {
  const auto found = is_constant() ? stand_ins.end() : stand_ins.find(node_);
  return found == stand_ins.end() ? *this : found->second.second;
}

bool Bit::at(const std::vector<bool>& variables) const {
  BDD node = node_;
  while (node > 1)
    node = variables[static_cast<std::size_t>(bdd_var(node))] ? bdd_high(node) : bdd_low(node);
  return node == 1;
}

}  // namespace everyn::symbolic
