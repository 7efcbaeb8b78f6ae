#include "text/number.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <cctype>
#include <string>

#include "base/errors.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

using Exact = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                            boost::multiprecision::et_off>;

constexpr unsigned kMaxBits = 4096;
constexpr int kMaxParentheses = 32;
constexpr std::string_view kExamples = "write a whole number such as 1000000, 1e6, 0xFF or 2^40-1";

class NumberParser {
 public:
  NumberParser(std::string_view text, std::string_view what)
      : text_(text), rest_(text), what_(what) {}

  Exact parse() {
    if (trimmed(text_).empty()) refuse(fmt::format("the value is empty; {}", kExamples));
    if (text_.size() > kMaxNumberLength) {
      refuse(fmt::format("a number has at most {} characters", kMaxNumberLength));
    }
    Exact value = shift();
    if (!trimmed(rest_).empty()) refuse_form();
    return value;
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw BadInput("{} {}: {}", what_, quote(text_), reason);
  }

 private:
  [[noreturn]] void refuse_form() const { refuse(fmt::format("not a number; {}", kExamples)); }
  [[noreturn]] void refuse_size() const {
    refuse(fmt::format("too large; no step of a number may pass {} bits", kMaxBits));
  }

  bool take_here(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool take(std::string_view token) {
    rest_ = trimmed(rest_);
    return take_here(token);
  }

  [[nodiscard]] Exact bounded(Exact value) const {
    if (value != 0 && msb(abs(value)) >= kMaxBits) refuse_size();
    return value;
  }

  [[nodiscard]] Exact raised(const Exact& base, const Exact& exponent) const {
    if (exponent < 0) refuse("a negative exponent does not give a whole number");
    if (exponent > kMaxBits) refuse_size();
    const auto small = exponent.convert_to<unsigned>();
    if (base != 0 && msb(abs(base)) * small >= kMaxBits) refuse_size();
    return bounded(pow(base, small));
  }

  Exact shift() {
    Exact value = sum();
    while (take("<<")) value = bounded(value * raised(2, sum()));
    return value;
  }

  Exact sum() {
    Exact value = product();
    while (true) {
      if (take("+")) {
        value += product();
      } else if (take("-")) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  Exact product() {
    Exact value = power();
    while (take("*")) value = bounded(value * power());
    return value;
  }

  Exact power() {
    const Exact base = atom();
    return take("**") || take("^") ? raised(base, power()) : base;
  }

  Exact atom() {
    if (take("max")) return kMaxU64;
    if (take("-")) refuse("must not be negative");
    if (take("0x") || take("0X")) return digits(16).value;
    if (take("0b") || take("0B")) return digits(2).value;
    if (!take("(")) return decimal();
    if (++depth_ > kMaxParentheses) {
      refuse(fmt::format("parentheses nest at most {} deep", kMaxParentheses));
    }
    Exact value = shift();
    if (!take(")")) refuse("a ')' is missing");
    --depth_;
    return value;
  }

  struct Digits {
    Exact value;
    unsigned length = 0;
  };

  [[nodiscard]] std::optional<unsigned> digit_at(std::size_t offset, unsigned base) const {
    if (offset >= rest_.size()) return std::nullopt;
    const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(rest_[offset])));
    const std::size_t digit = std::string_view("0123456789abcdef").find(lower);
    return digit < base ? std::optional{static_cast<unsigned>(digit)} : std::nullopt;
  }

  // A comma must start a group of exactly three, or "1,5" would pass for fifteen.
  [[nodiscard]] bool at_separator(unsigned base) const {
    if (!digit_at(1, base)) return false;
    if (rest_.front() == '_' || rest_.front() == '\'') return true;
    return rest_.front() == ',' && base == 10 && digit_at(2, 10) && digit_at(3, 10) &&
           !digit_at(4, 10);
  }

  Digits digits(unsigned base) {
    Digits read;
    while (const auto digit = digit_at(0, base)) {
      read.value = read.value * base + *digit;
      ++read.length;
      rest_.remove_prefix(1);
      if (at_separator(base)) rest_.remove_prefix(1);
    }
    if (read.length == 0) refuse_form();
    return read;
  }

  Exact decimal() {
    Exact value = digits(10).value;
    Exact divisor = 1;
    const bool has_point = take_here(".");
    if (has_point) {
      const Digits fraction = digits(10);
      divisor = raised(10, fraction.length);
      value = value * divisor + fraction.value;
    }
    const bool has_exponent = take_here("e") || take_here("E");
    if (has_exponent) {
      take_here("+");
      value *= raised(10, digits(10).value);
    }
    // "1.000" is one to some people and a thousand to others.
    if ((has_point && !has_exponent) || value % divisor != 0) {
      refuse(fmt::format("not a whole number; {}", kExamples));
    }
    return bounded(value / divisor);
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view what_;
  int depth_ = 0;
};

}  // namespace

Count parse_count(std::string_view text, std::string_view what, Count min, Count max) {
  NumberParser parser(text, what);
  const Exact value = parser.parse();
  if (value < min) parser.refuse(fmt::format("too small; the least is {}", min));
  if (value > max) {
    parser.refuse(
        fmt::format("too large; the most is {}{}", max, max == kMaxU64 ? " (2^64-1)" : ""));
  }
  return value.convert_to<Count>();
}

std::optional<Count> read_decimal(std::string_view digits) {
  if (digits.empty()) return std::nullopt;
  Count value = 0;
  for (const char c : digits) {
    if (c < '0' || c > '9' || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, c - '0', &value)) {
      return std::nullopt;
    }
  }
  return value;
}

}  // namespace everyn
