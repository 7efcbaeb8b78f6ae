// Random C functions with loops, tables, signed arithmetic and plenty of undefined behaviour.
#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

#include "inputs/axes.hpp"

namespace everyn::test {

class RandomFunction {
 public:
  /// A mutant has the shape that its seed gives, and a few other operators and numbers.
  RandomFunction(u64 seed, bool mutant) : shape_(seed), mutations_(~seed), mutant_(mutant) {
    const unsigned bits = seed % 16 == 0 ? 16 : 8 + below(4);
    const bool two = bits != 16 && below(3) == 0;
    for (const unsigned width : two ? std::vector{bits - 4, 4U} : std::vector{bits}) {
      const bool is_signed = below(2) == 0;
      const Axis whole{is_signed ? ValueFormat::signed_number : ValueFormat::number,
                       two ? 8U : 16U};
      const u64 first = is_signed ? whole.top_bit() - (u64{1} << (width - 1)) : 0;
      axes.push_back({whole.format, whole.bits, {first, first + low_mask(width)}});
    }
    multiplies_ = bits < 11;
  }

  std::string text(const std::string& name) {
    std::string parameters = type_of(axes[0]) + " x";
    if (axes.size() == 2) parameters += ", " + type_of(axes[1]) + " y";
    std::string body = axes.size() == 2 ? "" : "int y = x >> 3;\n";
    for (const char* variable : {"a", "b", "c"}) {
      body += type();
      body += fmt::format(" {} = {};\n", variable, pick({"x", "y", "x ^ 85", "7", "x + y"}));
    }
    body += "short local[4] = {1, -2, 3, 400};\n";
    for (unsigned i = 2 + below(3); i > 0; --i) body += statement(2, false);
    if (below(8) == 0) {
      body += fmt::format("for (unsigned u = a & 15; u != 3; u = (u * {} + 1) & 15) TICK;\n",
                          pick({"3", "5", "6"}));
    }
    return fmt::format("int {}({}) {{\n{}return (a ^ b ^ local[1]) + (char)({});\n}}\n", name,
                       parameters, body, expression(2));
  }

  static std::string type_of(const Axis& axis) {
    return fmt::format("{} {}", axis.format == ValueFormat::number ? "unsigned" : "signed",
                       axis.bits == 8 ? "char" : "short");
  }

  static constexpr std::string_view kShared = R"(
static const signed char table[13] = {3, -1, 4, 1, -5, 9, 2, -6, 5, 35, -89, 79, -128};
static int gcd(unsigned char a, unsigned char b) { return b ? gcd(b, a % b) : a; }
static void bump(short* place, int by) { *place = (short)(*place + (by & 255)); }
)";

  Axes axes;

 private:
  unsigned below(std::size_t limit) { return static_cast<unsigned>(shape_() % limit); }

  std::string pick(std::initializer_list<const char*> choices) {
    std::size_t place = below(choices.size());
    if (mutant_ && mutations_() % 24 == 0) place = mutations_() % choices.size();
    return choices.begin()[place];
  }

  std::string type() {
    return pick({"int", "int", "unsigned", "short", "unsigned char", "signed char", "long"});
  }
  std::string variable() { return pick({"a", "b", "c"}); }
  std::string number() {
    return pick(
        {"1", "2", "3", "5", "7", "10", "-1", "-3", "255", "1000", "3000000", "0x80000000u"});
  }

  // Compilers evaluate arguments in different orders, so a call takes at most one random choice.
  std::string expression(unsigned depth) {
    if (depth == 0) return below(4) == 0 ? number() : pick({"a", "b", "c", "x", "y"});
    const std::string a = expression(depth - 1);
    const std::string b = expression(below(depth));
    const auto infix = [&](const std::string& op, const std::string& right) {
      return fmt::format("({} {} {})", a, op, right);
    };
    switch (below(13)) {
      case 0: return infix(pick({"<", "<=", ">", ">=", "==", "!=", "&&", "||"}), b);
      case 1: return infix(pick({"<<", ">>", ">>"}), fmt::format("({} & 7)", b));
      case 2: return infix(pick({"<<", ">>"}), fmt::format("({} & 35)", b));
      case 3: return infix(pick({"/", "%", "*"}), multiplies_ ? b : "5");
      case 4: {
        const std::string op = pick({"/", "%", "*"});
        return infix(op, multiplies_ ? number() : "-3");
      }
      case 5: return fmt::format("({} ? {} : {})", a, b, expression(0));
      case 6: return fmt::format("(({}){})", type(), a);
      case 7: return fmt::format("({} {})", pick({"-", "~", "!"}), a);
      case 8: return fmt::format("table[{} {}]", a, pick({"& 7", "& 7", "& 15", "% 13"}));
      case 9: return fmt::format("local[{} & 3]", a);
      case 10:
        return fmt::format("{}({})",
                           pick({"__builtin_popcount", "__builtin_clz", "__builtin_ctzl",
                                 "__builtin_bswap16", "__builtin_ffs"}),
                           a);
      default: return infix(pick({"+", "-", "&", "|", "^"}), b);
    }
  }

  std::string statement(unsigned depth, bool in_loop) {
    const unsigned kind = below(depth == 0 ? 4 : 10);
    const std::string target = variable();
    const std::string value = expression(1 + below(2));
    if (kind < 2) return fmt::format("{} {} {};\n", target, pick({"=", "+=", "-=", "^="}), value);
    if (kind == 2) return fmt::format("bump(&local[{} & 3], {});\n", target, value);
    if (kind == 3 && in_loop)
      return fmt::format("if ({}) {};\n", value, pick({"break", "continue", "return b"}));
    if (kind == 3) return fmt::format("{} = gcd({} & 15, 12);\n", target, value);
    const std::string first = statement(depth - 1, in_loop || kind > 6);
    const std::string second = statement(0, in_loop || kind > 6);
    if (kind < 6) return fmt::format("if ({}) {{ {} }} else {{ {} }}\n", value, first, second);
    if (kind == 6) {
      return fmt::format(
          "switch ({} & 7) {{ case 1: {} case 2: case 5: {} break; default: c++; }}\n", value,
          first, second);
    }
    if (kind == 7)
      return fmt::format("for (unsigned char r = {}; r; r >>= 2) {{ {}{} }}\n", value, first,
                         second);
    return fmt::format("for (int i = 0, end = {} & 3; i < end; i++) {{ {}{} }}\n", value, first,
                       second);
  }

  std::mt19937_64 shape_;
  std::mt19937_64 mutations_;
  bool mutant_;
  bool multiplies_ = false;
};

}  // namespace everyn::test
