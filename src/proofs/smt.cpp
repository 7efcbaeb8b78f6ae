#include "proofs/smt.hpp"

#include <fmt/format.h>

namespace everyn::proofs {
namespace {

// Every result is bound by a `let`, so a term that is used twice is written once.
struct Term {
  std::string text;
  std::string* lets = nullptr;  // of the function being written; null for a constant

  explicit Term(u64 value) : text(fmt::format("#x{:016x}", value)) {}
  Term(std::string name, std::string* home) : text(std::move(name)), lets(home) {}
};

struct Condition {
  Term term;
};

Term define(const std::string& text, std::initializer_list<const Term*> operands) {
  for (const Term* operand : operands) {
    if (operand->lets == nullptr) continue;
    std::string name = fmt::format("t{}", std::ranges::count(*operand->lets, '\n'));
    *operand->lets += fmt::format("  (let (({} {}))\n", name, text);
    return {std::move(name), operand->lets};
  }
  return {text, nullptr};
}

Term call(std::string_view function, const Term& a) {
  return define(fmt::format("({} {})", function, a.text), {&a});
}

Term call(std::string_view function, const Term& a, const Term& b) {
  return define(fmt::format("({} {} {})", function, a.text, b.text), {&a, &b});
}

Term operator+(const Term& a, const Term& b) { return call("bvadd", a, b); }
Term operator-(const Term& a, const Term& b) { return call("bvsub", a, b); }
Term operator*(const Term& a, const Term& b) { return call("bvmul", a, b); }
Term operator&(const Term& a, const Term& b) { return call("bvand", a, b); }
Term operator|(const Term& a, const Term& b) { return call("bvor", a, b); }
Term operator^(const Term& a, const Term& b) { return call("bvxor", a, b); }
Term shift_left(const Term& a, const Term& b) { return call("bvshl", a, b); }
Term shift_right(const Term& a, const Term& b) { return call("bvlshr", a, b); }
Term quotient(const Term& a, const Term& b) { return call("quotient", a, b); }
Term modulo(const Term& a, const Term& b) { return call("bvurem", a, b); }
Term popcount(const Term& a) { return call("popcount", a); }
Term ctz(const Term& a) { return call("ctz", a); }
Term clz(const Term& a) { return call("clz", a); }
Term top_bit(const Term& a) { return call("top-bit", a); }

Condition operator<(const Term& a, const Term& b) { return {call("bvult", a, b)}; }
Condition operator==(const Term& a, const Term& b) { return {call("=", a, b)}; }
Condition operator!=(const Term& a, const Term& b) { return {call("distinct", a, b)}; }

Term choose(const Condition& condition, const Term& yes, const Term& no) {
  return define(fmt::format("(ite {} {} {})", condition.term.text, yes.text, no.text),
                {&condition.term, &yes, &no});
}

// A function of x that gives value(i) for the first set bit i in the order `from_top` names.
std::string first_set_bit(std::string_view name, bool from_top, u64 (*value)(u64 bit),
                          u64 if_zero) {
  std::string text = fmt::format("(define-fun {} ((x Word)) Word", name);
  for (u64 step = 0; step < 64; ++step) {
    const u64 i = from_top ? 63 - step : step;
    text += fmt::format("\n  (ite (= ((_ extract {0} {0}) x) #b1) {1}", i, Term(value(i)).text);
  }
  return fmt::format("{} {}{}\n", text, Term(if_zero).text, std::string(65, ')'));
}

std::string primitives() {
  std::string text = "(set-logic QF_BV)\n(define-sort Word () (_ BitVec 64))\n";
  text += "(define-fun popcount ((x Word)) Word ((_ zero_extend 57) (bvadd";
  for (int i = 0; i < 64; ++i)
    text += fmt::format("\n  ((_ zero_extend 6) ((_ extract {0} {0}) x))", i);
  text += ")))\n";
  text += first_set_bit("top-bit", true, [](u64 i) { return u64{1} << i; }, 0);
  text += first_set_bit("clz", true, [](u64 i) { return 63 - i; }, 64);
  text += first_set_bit("ctz", false, [](u64 i) { return i; }, 64);
  return text +
         fmt::format(
             "(define-fun quotient ((x Word) (y Word)) Word (ite (= y {0}) {0} (bvudiv x y)))\n",
             Term(0).text);
}

}  // namespace

std::string counter_induction(counter::Question question,
                              const std::optional<formula::Expression>& formula, u64 last) {
  const auto width = static_cast<unsigned>(std::bit_width(last));
  std::string script = fmt::format(
      "; The Counter game for 1 <= n <= {}, by induction. Written by everyn.\n"
      "; It asserts that the base, the step or the fall of the counter fails somewhere:\n"
      "; `unsat` confirms the claim, and `sat` refutes it.\n{}\n",
      last, primitives());

  // As functions of their own, the rule and the claim are each written once.
  const auto define_function = [&](std::string_view name, const auto& body) {
    std::string lets;
    const Term result = body(Term("x", &lets));
    script +=
        fmt::format("(define-fun {} ((x Word)) Word\n{}  {}{})\n", name, lets, result.text,
                    std::string(static_cast<std::size_t>(std::ranges::count(lets, '\n')), ')'));
  };
  define_function("move", counter::Move());
  define_function("claimed", [&](const Term& n) {
    return formula ? counter::formula_answer(question, formula::evaluate(*formula, n))
                   : counter::answer(question, counter::closed_form(n));
  });
  define_function("one-move-longer",
                  [&](const Term& value) { return counter::answer(question, value + Term(1)); });

  return script + fmt::format(R"(
(declare-const bits (_ BitVec {0}))
(define-fun n () Word ((_ zero_extend {1}) bits))
(define-fun playing () Bool (and (bvult {3} n) (bvule n {4})))
(define-fun base () Bool (= (claimed {3}) {2}))
(define-fun step () Bool (=> playing (= (claimed n) (one-move-longer (claimed (move n))))))
(define-fun falls () Bool (=> playing (and (bvult {2} (move n)) (bvult (move n) n))))
(assert (not (and base step falls)))
(check-sat)
)",
                              width, 64 - width, Term(0).text, Term(1).text, Term(last).text);
}

}  // namespace everyn::proofs
