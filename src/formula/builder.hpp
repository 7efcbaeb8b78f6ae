// Builds an expression in a normal form: constants folded, equal parts shared, nothing unused.
#pragma once

#include "formula/expression.hpp"

namespace everyn::formula {

class Builder {
 public:
  using Id = std::size_t;

  Id constant(u64 value) { return intern({.op = Op::constant, .value = value}); }
  Id variable(std::size_t number) { return intern({.op = Op::variable, .value = number}); }
  Id make(Op op, Id a, Id b = 0, Id c = 0);

  Id is_zero(Id a) { return make(Op::equal, a, constant(0)); }
  Id truth(Id a) { return make(Op::less, constant(0), a); }

  [[nodiscard]] std::optional<u64> constant_value(Id id) const;
  [[nodiscard]] Expression finish(Id result) const;

 private:
  Id intern(const Node& node);

  Expression nodes_;
};

}  // namespace everyn::formula
