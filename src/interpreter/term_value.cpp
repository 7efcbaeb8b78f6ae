#include "interpreter/term_value.hpp"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "interpreter/flow.hpp"

namespace everyn::interpreter {
namespace {

constexpr std::size_t kMaxTerms = 200'000;

// SMT-LIB has no such operations, so they are spelled out.
Value count_spelled_out(Op op, const Value& x) {
  Value count = x.like(op == Op::popcount ? 0 : x.width());
  for (unsigned i = x.width(); i-- > 0;) {
    const Value bit = extract(x, op == Op::clz ? x.width() - 1 - i : i, 1);
    count = op == Op::popcount ? count + resized(bit, x.width()) : choose(bit, x.like(i), count);
  }
  return count;
}

std::string function_name(const Operation& of) {
  constexpr std::array kNames{"bvadd",  "bvsub", "bvmul", "bvudiv", "bvurem",
                              "bvand",  "bvor",  "bvxor", "bvshl",  "bvlshr",
                              "bvashr", "=",     "bvult", "bvslt",  "ite"};
  if (of.op == Op::extract) return fmt::format("(_ extract {} {})", of.low + of.width - 1, of.low);
  if (of.op == Op::sign_extend) return fmt::format("(_ sign_extend {})", of.width - of[0].width());
  return of.op == Op::concat ? "concat" : kNames.at(static_cast<std::size_t>(of.op));
}

}  // namespace

// A term of one bit has the sort Bool, on which solvers do better.
class Terms::Term final : public Symbol {
 public:
  Term(Terms& all, std::string written, unsigned bits, const Operation* operation)
      : terms(all),
        name(operation != nullptr ? fmt::format("t{}", all.in_order_.size()) : written),
        text(std::move(written)),
        width(bits) {
    if (operation == nullptr) return;
    op = operation->op;
    for (const Value* operand : operation->operands) operands.push_back(*operand);
    picks_constant = op == Op::choose && is_pick(operands[1]) && is_pick(operands[2]);
  }

  static const Term& of(const Value& value) { return *static_cast<const Term*>(value.symbol()); }

  static std::string as_bool(const Value& value) {
    if (value.is_constant()) return value.is(1) ? "true" : "false";
    return of(value).name;
  }

  [[nodiscard]] Value apply(const Operation& operation) const override {
    if (operation.op >= Op::popcount) return count_spelled_out(operation.op, operation[0]);
    if (auto simpler = rewritten(operation)) return *simpler;
    return terms.intern(text_of(operation), operation.width, &operation);
  }

  [[nodiscard]] Value simplified(const Value& value, const Value& care) const override {
    if (op != Op::choose || !implies(care, operands[0])) return value;
    return interpreter::simplified(operands[1], care);
  }

  [[nodiscard]] bool equals(const Symbol& other) const override { return this == &other; }
  [[nodiscard]] bool is_canonical() const override { return false; }

  Terms& terms;
  std::string name;
  std::string text;
  unsigned width;
  std::optional<Op> op;  ///< Nothing for a variable.
  std::vector<Value> operands;
  bool picks_constant = false;

 private:
  static bool is_pick(const Value& value) {
    return value.is_constant() || of(value).picks_constant;
  }
  static bool is_op(const Value& value, Op wanted) {
    return !value.is_constant() && of(value).op == wanted;
  }
  static bool negates(const Value& a, const Value& b) {
    return is_op(a, Op::bit_xor) && of(a).operands[1].is(1) && of(a).operands[0].identical(b);
  }

  // Guards grow as ((g & a) & b) & c, so their left spine is enough.
  static bool implies(Value guard, const Value& condition) {
    for (; is_op(guard, Op::bit_and); guard = Value(of(guard).operands[0])) {
      if (guard.identical(condition) || of(guard).operands[1].identical(condition)) return true;
    }
    return guard.identical(condition);
  }

  static bool excludes(Value guard, const Value& condition) {
    const auto opposes = [&](const Value& v) {
      return negates(v, condition) || negates(condition, v);
    };
    for (; is_op(guard, Op::bit_and); guard = Value(of(guard).operands[0])) {
      if (opposes(guard) || opposes(of(guard).operands[1])) return true;
    }
    return opposes(guard);
  }

  // Enough logic for the guard after an `if` to be the guard before it.
  static std::optional<Value> rewritten_logic(Op op, const Value& a, const Value& b) {
    if (op == Op::bit_xor && b.is(1) && is_op(a, Op::bit_xor) && of(a).operands[1].is(1))
      return of(a).operands[0];
    if (op != Op::bit_and && op != Op::bit_or) return std::nullopt;
    if (negates(a, b) || negates(b, a)) return Value::truth(op == Op::bit_or);
    if (op == Op::bit_and && excludes(a, b)) return Value::truth(false);
    if (op == Op::bit_and && implies(a, b)) return a;
    if (op == Op::bit_or && is_op(a, Op::bit_and) && is_op(b, Op::bit_and) &&
        of(a).operands[0].identical(of(b).operands[0])) {
      return of(a).operands[0] & (of(a).operands[1] | of(b).operands[1]);
    }
    return std::nullopt;
  }

  static std::optional<Value> rewritten(const Operation& operation) {
    const Value& a = operation[0];
    if (operation.op == Op::choose && operation.width == 1 && operation[1].is_constant() &&
        operation[2].is_constant()) {
      return operation[1].is(1) ? a : ~a;
    }
    if (operation.op == Op::extract && is_pick(a)) {
      // Which object a pointer names is such a pick, and its bits must be known.
      const auto part = [&](std::size_t i) {
        return extract(of(a).operands[i], operation.low, operation.width);
      };
      return choose(of(a).operands[0], part(1), part(2));
    }
    if ((operation.op == Op::equal || operation.op == Op::less) && !a.is_constant() && is_pick(a) &&
        operation[1].is_constant()) {
      const auto compare = operation.op == Op::equal ? equal : less;
      return choose(of(a).operands[0], compare(of(a).operands[1], operation[1]),
                    compare(of(a).operands[2], operation[1]));
    }
    if (a.width() != 1 || operation.operands.size() != 2) return std::nullopt;
    return rewritten_logic(operation.op, a, operation[1]);
  }

  static std::string as_vector(const Value& value) {
    if (value.is_constant()) return fmt::format("(_ bv{} {})", value.number(), value.width());
    return value.width() == 1 ? fmt::format("(ite {} #b1 #b0)", of(value).name) : of(value).name;
  }

  static std::string text_of(const Operation& operation) {
    const Op op = operation.op;
    const bool is_logic =
        operation.width == 1 && (op == Op::choose || (op >= Op::bit_and && op <= Op::bit_xor));
    std::string call = function_name(operation);
    if (is_logic && op != Op::choose) call.erase(0, 2);
    for (std::size_t i = 0; i < operation.operands.size(); ++i) {
      const bool is_bool = is_logic || (op == Op::choose && i == 0);
      call += ' ' + (is_bool ? as_bool(operation[i]) : as_vector(operation[i]));
    }
    const bool compares = op >= Op::equal && op <= Op::less_signed;
    if (operation.width == 1 && !is_logic && !compares) return fmt::format("(= ({}) #b1)", call);
    return fmt::format("({})", call);
  }
};

Value Terms::intern(const std::string& text, unsigned width, const Operation* operation) {
  if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second;
  if (in_order_.size() >= kMaxTerms)
    throw NotModelled(fmt::format("a question of more than {} terms", kMaxTerms));
  auto term = std::make_shared<Term>(*this, text, width, operation);
  in_order_.push_back(term.get());
  return by_text_[text] = Value(width, std::move(term));
}

Value Terms::variable(const std::string& name, unsigned width) {
  return intern(name, width, nullptr);
}

std::string Terms::script(const Value& condition) const {
  std::set<const Symbol*> needed{condition.symbol()};
  for (const Term* term : in_order_ | std::views::reverse) {
    if (!needed.contains(term)) continue;
    for (const Value& operand : term->operands) needed.insert(operand.symbol());
  }
  // With define-fun in place of let, Z3 4.8 takes minutes to read a few hundred terms.
  std::string variables;
  std::string lets;
  std::size_t open = 0;
  for (const Term* term : in_order_) {
    if (!term->op) {
      variables +=
          fmt::format("(declare-const {} {})\n", term->name,
                      term->width == 1 ? "Bool" : fmt::format("(_ BitVec {})", term->width));
    } else if (needed.contains(term)) {
      lets += fmt::format("  (let (({} {}))\n", term->name, term->text);
      ++open;
    }
  }
  return fmt::format("(set-logic QF_BV)\n{}(assert\n{}  {}{})\n(check-sat)\n", variables, lets,
                     Term::as_bool(condition), std::string(open, ')'));
}

}  // namespace everyn::interpreter
