#include "formula/parser.hpp"

#include <cctype>

#include "base/errors.hpp"
#include "formula/builder.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn::formula {
namespace {

using Id = Builder::Id;

struct BinaryOperator {
  std::string_view token;
  int precedence;
  Op op;
  bool swapped = false;
  bool negated = false;
  bool logical = false;
};

constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {.token = "||", .precedence = 1, .op = Op::bit_or, .logical = true},
    {.token = "&&", .precedence = 2, .op = Op::bit_and, .logical = true},
    {"|", 3, Op::bit_or},
    {"^", 4, Op::bit_xor},
    {"&", 5, Op::bit_and},
    {"==", 6, Op::equal},
    {.token = "!=", .precedence = 6, .op = Op::equal, .negated = true},
    {"<", 7, Op::less},
    {.token = ">", .precedence = 7, .op = Op::less, .swapped = true},
    {.token = "<=", .precedence = 7, .op = Op::less, .swapped = true, .negated = true},
    {.token = ">=", .precedence = 7, .op = Op::less, .negated = true},
    {"<<", 8, Op::left},
    {">>", 8, Op::right},
    {"+", 9, Op::add},
    {"-", 9, Op::subtract},
    {"*", 10, Op::multiply},
    {"/", 10, Op::divide},
    {"%", 10, Op::remainder},
});

constexpr auto kFunctions = std::to_array<std::string_view>(
    {"popcount", "parity", "ctz", "clz", "bit_width", "min", "max"});

bool starts_number(std::string_view token) {
  return !token.empty() && token[0] >= '0' && token[0] <= '9';
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

u64 wrapping_power(u64 base, u64 exponent) {
  u64 result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

class Parser {
 public:
  Parser(std::string_view text, std::size_t heaps) : text_(text), token_(text.substr(0, 0)) {
    for (std::size_t heap = 0; heap < heaps; ++heap)
      variables_.emplace_back(1, static_cast<char>('a' + heap));
    advance();
  }

  Expression parse() {
    const Id result = conditional();
    if (token_ == "=") refuse(token_, "write == to compare");
    if (!token_.empty()) refuse(token_, fmt::format("expected an operator, not {}", quote(token_)));
    return builder_.finish(result);
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view token) const {
    return static_cast<std::size_t>(token.begin() - text_.begin());
  }

  [[noreturn]] void refuse(std::string_view token, std::string_view reason) const {
    constexpr std::size_t kContext = 60;
    const std::size_t offset = offset_of(token);
    const std::size_t start = offset - std::min(offset, kContext);
    const auto shown = [&](std::size_t length) {
      std::string part(text_.substr(start, length));
      std::ranges::replace_if(
          part, [](char c) { return c == '\n' || c == '\t' || c == '\r'; }, ' ');
      return (start > 0 ? "..." : "") + printable(part);
    };
    throw BadInput("--formula, column {}: {}\n  {}\n  {:>{}}", offset + 1, reason,
                   shown(2 * kContext), '^', shown(offset - start).size() + 1);
  }

  std::string_view advance() {
    previous_ = token_;
    std::string_view rest = text_.substr(offset_of(token_) + token_.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    std::size_t length = 0;
    while (length < rest.size() &&
           (is_word_character(rest[length]) ||
            (starts_number(rest) && (rest[length] == '.' || rest[length] == '\'')))) {
      ++length;
    }
    if (length == 0) {
      const std::string_view two = rest.substr(0, 2);
      length = two == "**" || std::ranges::count(kBinaryOperators, two, &BinaryOperator::token) > 0
                   ? 2
                   : 1;
    }
    token_ = rest.substr(0, length);
    return previous_;
  }

  bool take(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse(token_, fmt::format("expected '{}'", token));
  }

  // Every recursion that input can repeat goes through here, which bounds the stack.
  Id nested(Id (Parser::*rule)()) {
    if (++depth_ > kMaxNesting)
      refuse(token_, fmt::format("a formula nests at most {} deep", kMaxNesting));
    const Id id = (this->*rule)();
    --depth_;
    return id;
  }

  Id conditional() {
    const Id condition = binary(1);
    if (!take("?")) return condition;
    const Id yes = nested(&Parser::conditional);
    expect(":");
    return builder_.make(Op::choice, condition, yes, nested(&Parser::conditional));
  }

  Id binary(int least_precedence) {
    Id left = unary();
    while (true) {
      const auto* const found = std::ranges::find(kBinaryOperators, token_, &BinaryOperator::token);
      if (found == kBinaryOperators.end() || found->precedence < least_precedence) return left;
      const std::string_view before = previous_;
      const std::string_view sign = advance();
      if (sign == "^" && (before == "2" || before == "10")) {
        refuse(sign,
               fmt::format("^ is XOR here; write {}**{} for the power, or {} for XOR", before,
                           starts_number(token_) ? token_ : "k", before == "2" ? "0x2" : "0xA"));
      }
      left = combine(*found, left, binary(found->precedence + 1));
    }
  }

  Id combine(const BinaryOperator& how, Id left, Id right) {
    if (how.logical) {
      left = builder_.truth(left);
      right = builder_.truth(right);
    }
    if (how.swapped) std::swap(left, right);
    const Id result = builder_.make(how.op, left, right);
    return how.negated ? builder_.is_zero(result) : result;
  }

  Id unary() {
    if (token_ != "-" && token_ != "~" && token_ != "!" && token_ != "+") return power();
    const std::string_view sign = advance();
    const Id operand = nested(&Parser::unary);
    if (sign == "+") return operand;
    if (sign == "!") return builder_.is_zero(operand);
    return builder_.make(Op::subtract, builder_.constant(sign == "-" ? 0 : kMaxU64), operand);
  }

  Id power() {
    const Id base = primary();
    if (token_ != "**") return base;
    const std::string_view sign = advance();
    const auto exponent = builder_.constant_value(nested(&Parser::unary));
    const auto base_value = builder_.constant_value(base);
    if (!base_value || !exponent)
      refuse(sign, "** takes only constants; write n*n, or 1<<n for a power of two");
    return builder_.constant(wrapping_power(*base_value, *exponent));
  }

  Id primary() {
    if (take("(")) {
      const Id inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    if (starts_number(token_)) return literal(advance());
    if (token_.empty() || !is_word_character(token_[0])) {
      refuse(token_, token_.empty() ? "expected a value, but the formula ends"
                                    : fmt::format("expected a value, not {}", quote(token_)));
    }
    const std::string_view name = advance();
    if (std::ranges::count(kFunctions, name) > 0) return call(name);
    const auto variable = std::ranges::find(variables_, name == "N" ? "n" : name);
    if (variable != variables_.end())
      return builder_.variable(static_cast<std::size_t>(variable - variables_.begin()));
    std::vector<std::string> names = variables_;
    names.insert(names.end(), kFunctions.begin(), kFunctions.end());
    refuse(name, fmt::format("unknown name {}; did you mean {}?", quote(name),
                             nearest_name(name, names)));
  }

  Id literal(std::string_view token) {
    try {
      // C's suffixes change nothing here.
      return builder_.constant(
          parse_number(token.substr(0, token.find_last_not_of("uUlL") + 1), "number"));
    } catch (const BadInput&) {
      refuse(token, fmt::format("{} is not a whole number up to 2**64-1", quote(token)));
    }
  }

  Id call(std::string_view name) {
    expect("(");
    const Id a = nested(&Parser::conditional);
    if (name == "min" || name == "max") {
      expect(",");
      const Id b = nested(&Parser::conditional);
      expect(")");
      const Id less = builder_.make(Op::less, a, b);
      return name == "min" ? builder_.make(Op::choice, less, a, b)
                           : builder_.make(Op::choice, less, b, a);
    }
    expect(")");
    if (name == "ctz") return builder_.make(Op::ctz, a);
    const Id count =
        builder_.make(name == "clz" || name == "bit_width" ? Op::clz : Op::popcount, a);
    if (name == "parity") return builder_.make(Op::bit_and, count, builder_.constant(1));
    return name == "bit_width" ? builder_.make(Op::subtract, builder_.constant(64), count) : count;
  }

  std::string_view text_;
  std::string_view token_;
  std::string_view previous_;
  std::vector<std::string> variables_{"n"};
  std::size_t depth_ = 0;
  Builder builder_;
};

}  // namespace

Expression parse(std::string_view text, std::size_t heaps) {
  if (text.size() > kMaxLength) {
    throw BadInput("--formula is {} characters long; the limit is {}", text.size(), kMaxLength);
  }
  return Parser(text, heaps).parse();
}

}  // namespace everyn::formula
