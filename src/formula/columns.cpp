#include "formula/columns.hpp"

#include <utility>

#include "base/tuning.hpp"
#include "formula/division.hpp"

namespace everyn::formula {
namespace {

// Short enough that the columns of a small formula stay in the first-level cache.
constexpr std::size_t kRows = 256;

struct alignas(64) Column : std::array<u64, kRows> {};

template <Op kOp>
EVERYN_FOR_WIDEST_VECTORS void run_down(u64* __restrict out, const u64* a, const u64* b,
                                        const u64* c, std::size_t rows) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) out[i] = formula::apply(kOp, a[i], b[i], c[i]);
}

template <auto kDivide>
void divide_down(u64* out, const u64* a, const u64* b, const u64* /*c*/, std::size_t rows) {
  kDivide({a, rows}, b[0], out);
}

using Loop = void (*)(u64*, const u64*, const u64*, const u64*, std::size_t);

Loop loop_for(const Node& node, const Expression& expression) {
  if (const Node& right = expression[node.operands[1]];
      right.op == Op::constant && right.value != 0) {
    if (node.op == Op::divide) return divide_down<divide_column>;
    if (node.op == Op::remainder) return divide_down<reduce_column>;
  }
  constexpr auto kFirst = static_cast<std::size_t>(Op::add);
  static const auto loops = []<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::array<Loop, sizeof...(kIndex)>{run_down<static_cast<Op>(kFirst + kIndex)>...};
  }(std::make_index_sequence<static_cast<std::size_t>(Op::clz) + 1 - kFirst>());
  return loops[static_cast<std::size_t>(node.op) - kFirst];
}

class ColumnEvaluator final : public UserFormula::Evaluator {
 public:
  explicit ColumnEvaluator(const Expression& expression)
      : columns_(expression.size()), sources_(expression.size()) {
    for (std::size_t id = 0; id < expression.size(); ++id) {
      const Node& node = expression[id];
      columns_[id].fill(node.value);
      sources_[id] = columns_[id].data();
      if (node.op == Op::variable) input_ = id;
      if (arity(node.op) > 0) steps_.push_back({loop_for(node, expression), id, node.operands});
    }
  }

  std::span<const u64> values(std::span<const u64> n) override {
    for (std::size_t done = 0; done < n.size(); done += kRows) {
      const std::size_t rows = std::min(kRows, n.size() - done);
      if (input_) sources_[*input_] = &n[done];
      for (const Step& step : steps_) {
        u64* const out = &step == &steps_.back() ? &results_[done] : columns_[step.result].data();
        const auto [a, b, c] = step.operands;
        step.loop(out, sources_[a], sources_[b], sources_[c], rows);
      }
      if (steps_.empty()) std::copy_n(sources_.back(), rows, &results_[done]);
    }
    return std::span(results_).first(n.size());
  }

 private:
  struct Step {
    Loop loop;
    std::size_t result;
    std::array<std::size_t, 3> operands;
  };

  alignas(64) std::array<u64, kMaxSize> results_{};
  std::vector<Column> columns_;
  std::vector<const u64*> sources_;
  std::vector<Step> steps_;
  std::optional<std::size_t> input_;
};

std::size_t cost_of_column(Op op) {
  switch (op) {
    case Op::constant:
    case Op::variable: return 0;
    case Op::multiply: return 800;
    case Op::popcount:
    case Op::ctz:
    case Op::clz: return 1100;
    case Op::divide:
    case Op::remainder: return 1200;
    default: return 400;
  }
}

}  // namespace

std::size_t cost_in_columns(const Expression& expression) {
  std::size_t cycles = 1200;
  for (const Node& node : expression) cycles += cost_of_column(node.op);
  return cycles;
}

std::unique_ptr<UserFormula::Evaluator> column_evaluator(const Expression& expression) {
  return std::make_unique<ColumnEvaluator>(expression);
}

}  // namespace everyn::formula
