#include "formula/formula.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formula/circuit.hpp"
#include "formula/columns.hpp"
#include "formula/parser.hpp"
#include "formula/planes.hpp"
#include "os/fingerprint.hpp"

namespace everyn::formula {

Formula::Formula(std::string text, std::size_t heaps)
    : text_(std::move(text)), expression_(parse(text_, heaps)) {}

// Taken from the parsed form, so that spaces and the spelling of numbers do not matter.
Candidate Formula::candidate() const {
  std::string normal_form;
  for (const Node& node : expression_) {
    const auto operands = std::span(node.operands).first(arity(node.op));
    normal_form +=
        fmt::format("{}({}){};", static_cast<int>(node.op), fmt::join(operands, ","), node.value);
  }
  return {CandidateKind::formula, text_, fingerprint(normal_form)};
}

u64 Formula::value(std::span<const u64> variables) const {
  thread_local std::vector<u64> scratch;
  return evaluate(expression_, variables, scratch);
}

std::unique_ptr<UserFormula::Evaluator> Formula::evaluator() const {
  auto columns = column_evaluator(expression_);
  const auto circuit = circuit_of(expression_);
  if (!circuit || cost_on_planes(*circuit) > cost_in_columns(expression_)) return columns;
  return plane_evaluator(*circuit, std::move(columns));
}

}  // namespace everyn::formula
