#include "formula/builder.hpp"

namespace everyn::formula {

Builder::Id Builder::intern(const Node& node) {
  const auto id = static_cast<Id>(std::ranges::find(nodes_, node) - nodes_.begin());
  if (id == nodes_.size()) nodes_.push_back(node);
  return id;
}

std::optional<u64> Builder::constant_value(Id id) const {
  return nodes_[id].op == Op::constant ? std::optional{nodes_[id].value} : std::nullopt;
}

Builder::Id Builder::make(Op op, Id a, Id b, Id c) {
  const Node node{.op = op, .operands = {a, b, c}};
  const auto operands = std::span(node.operands).first(arity(op));
  if (std::ranges::all_of(operands, [&](Id id) { return constant_value(id).has_value(); })) {
    return constant(formula::apply(op, nodes_[a].value, nodes_[b].value, nodes_[c].value));
  }
  return intern(node);
}

Expression Builder::finish(Id result) const {
  std::vector<bool> used(result + 1);
  used[result] = true;
  for (Id id = result + 1; id-- > 0;) {
    for (std::size_t i = 0; used[id] && i < arity(nodes_[id].op); ++i)
      used[nodes_[id].operands[i]] = true;
  }
  Expression expression;
  std::vector<Id> renumbered(result + 1);
  for (Id id = 0; id <= result; ++id) {
    if (!used[id]) continue;
    renumbered[id] = expression.size();
    Node& node = expression.emplace_back(nodes_[id]);
    for (std::size_t i = 0; i < arity(node.op); ++i)
      node.operands[i] = renumbered[node.operands[i]];
  }
  return expression;
}

}  // namespace everyn::formula
