// Values as SMT-LIB terms. Nothing is decided here: the same interpreter only writes down the
// question, for a solver that can reason about a multiplication without spelling out its bits.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "interpreter/value.hpp"

namespace everyn::interpreter {

/// Owns the terms, and so outlives their values. Equal terms are one object, and are written once.
class Terms {
 public:
  Value variable(const std::string& name, unsigned width);

  /// A script that is satisfiable exactly if the condition holds for some input.
  [[nodiscard]] std::string script(const Value& condition) const;

 private:
  class Term;

  Value intern(const std::string& text, unsigned width, const Operation* operation);

  std::map<std::string, Value> by_text_;
  std::vector<const Term*> in_order_;
};

}  // namespace everyn::interpreter
