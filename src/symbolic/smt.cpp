#include "symbolic/smt.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "symbolic/node.hpp"

namespace everyn::symbolic {
namespace {

constexpr std::size_t kMostTerms = 200'000;

// There is no signed comparison among them. cvc5 1.0 rewrites some of those wrongly.
std::string function_of(const Node& node) {
  constexpr std::array kNames{"bvadd",  "bvsub", "bvmul", "bvudiv", "bvurem",
                              "bvand",  "bvor",  "bvxor", "bvshl",  "bvlshr",
                              "bvashr", "=",     "bvult", "ite",    "concat"};
  if (node.op == Op::extract)
    return fmt::format("(_ extract {} {})", node.low + node.width - 1, node.low);
  if (node.op == Op::sign_extend)
    return fmt::format("(_ sign_extend {})", node.width - node.operands[0].width());
  return kNames.at(static_cast<std::size_t>(node.op));
}

// Each distinct term is bound once by a `let`. With define-fun, Z3 4.8 takes minutes to read a few
// hundred. A term of one bit has the sort Bool, on which solvers do better.
class Writer {
 public:
  std::string assertion(const Word& condition) {
    const std::string name = as_bool(condition);
    return fmt::format("(assert\n{}  {}{})\n", lets_, name, std::string(by_text_.size(), ')'));
  }

 private:
  std::string as_bool(const Word& x) {
    if (x.is_constant()) return x.is(1) ? "true" : "false";
    return name_of(*x.node());
  }

  std::string as_vector(const Word& x) {
    if (x.is_constant()) return fmt::format("(_ bv{} {})", x.number(), x.width());
    const std::string name = name_of(*x.node());
    return x.width() == 1 ? fmt::format("(ite {} #b1 #b0)", name) : name;
  }

  // A shift's amount must have the width of what is shifted.
  std::string as_amount(const Word& by, unsigned width) {
    const Word most(by.width(), std::min<u64>(width, low_mask(by.width())));
    kept_.push_back(resized(by.width() > width ? choose(by < most, by, most) : by, width));
    return as_vector(Word(kept_.back()));
  }

  std::string text_of(const Node& node) {
    const auto& [a, b, c] = node.operands;
    const std::string function = function_of(node);
    if (node.op == Op::choose) {
      const auto as_own_sort = node.width == 1 ? &Writer::as_bool : &Writer::as_vector;
      return fmt::format("(ite {} {} {})", as_bool(a), (this->*as_own_sort)(b),
                         (this->*as_own_sort)(c));
    }
    if (node.width == 1 && node.op >= Op::bit_and && node.op <= Op::bit_xor)
      return fmt::format("({} {} {})", function.substr(2), as_bool(a), as_bool(b));
    std::string call = fmt::format("({} {}", function, as_vector(a));
    const bool shifts = node.op >= Op::shift_left && node.op <= Op::shift_right_signed;
    if (node.op < Op::extract) call += ' ' + (shifts ? as_amount(b, node.width) : as_vector(b));
    const bool compares = node.op == Op::equal || node.op == Op::less;
    return node.width == 1 && !compares ? fmt::format("(= {}) #b1)", call) : call + ')';
  }

  std::string name_of(const Node& node) {
    if (node.op == Op::variable) return fmt::format("a{}", node.low);
    if (const auto known = names_.find(&node); known != names_.end()) return known->second;
    if (names_.size() > kMostTerms) throw TooHard("the question has too many terms");
    const std::string text = text_of(node);
    const auto [entry, is_new] = by_text_.emplace(text, fmt::format("t{}", by_text_.size()));
    if (is_new) lets_ += fmt::format("  (let (({} {}))\n", entry->second, text);
    return names_[&node] = entry->second;
  }

  std::unordered_map<const Node*, std::string> names_;
  std::unordered_map<std::string, std::string> by_text_;
  std::vector<Word> kept_;  // so that no address in names_ is used again
  std::string lets_;
};

}  // namespace

std::string smt_declarations(std::span<const Word> variables) {
  std::string text = "(set-logic QF_BV)\n";
  for (const Word& variable : variables) {
    text += fmt::format(
        "(declare-const a{} {})\n", variable.node()->low,
        variable.width() == 1 ? "Bool" : fmt::format("(_ BitVec {})", variable.width()));
  }
  return text;
}

std::string smt_assertion(const Word& condition) { return Writer().assertion(condition); }

}  // namespace everyn::symbolic
