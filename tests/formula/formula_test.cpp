#include "formula/formula.hpp"
#include "formula/parser.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

u64 value_of(const std::string& text, u64 n = 0) {
  return formula::evaluate(formula::parse(text), n);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wparentheses"
// The compiler is the reference for C's precedence.
#define EXPECT_AS_IN_C(...) EXPECT_EQ(value_of(#__VA_ARGS__, n), static_cast<u64>(__VA_ARGS__)) << n

TEST(Formula, HasThePrecedenceOfC) {
  for (const u64 n : std::array<u64, 5>{0, 1, 6, 12345, kMaxU64}) {
    // NOLINTBEGIN
    EXPECT_AS_IN_C(n + 3 * n % 7 - n / 5 - 1);
    EXPECT_AS_IN_C(n << 1 + 2 >> 1 < n != n >= 6);
    EXPECT_AS_IN_C(n | 9 ^ n & 5 == 5);
    EXPECT_AS_IN_C(n > 6 || n && !n);
    EXPECT_AS_IN_C(n <= 1 ? 4 : n == 6 ? -n : ~n * 3);
    // NOLINTEND
  }
}
#pragma GCC diagnostic pop

TEST(Formula, DefinesEveryCase) {
  const std::vector<std::pair<const char*, u64>> cases{
      {"ctz(n)", 64},         {"clz(n)", 64},
      {"bit_width(n)", 0},    {"1 << n + 64", 0},
      {"~n >> 64", 0},        {"7 / n", 0},
      {"7 % n", 7},           {"parity(n + 7)", 1},
      {"min(n - 1, 5)", 5},   {"max(n, 5)", 5},
      {"2**3**2", 512},       {"-2**2", 0 - 4ULL},
      {"2**64 - 1", kMaxU64}, {"010 + 1e3 + 0b11 + 1_0 + 1ULL", 1024},
      {"0x2 ^ 3", 1}};
  for (const auto& [text, value] : cases) EXPECT_EQ(value_of(text), value) << text;
}

TEST(Formula, PutsACaretUnderThePlace) {
  EXPECT_THAT(refusal_of([] { value_of("n + popcnt(n)"); }),
              HasSubstr("did you mean popcount?\n  n + popcnt(n)\n      ^"));
  EXPECT_THAT(refusal_of([] { value_of("(n + 1"); }),
              HasSubstr("expected ')'\n  (n + 1\n        ^"));
  EXPECT_THAT(refusal_of([] { value_of("n % 2^40"); }), HasSubstr("2**40"));
  for (const char* text : {"", "n n", "n +", "n ** 2", "min(n)", "n = 1", "a",
                           "18446744073709551616", "1.5", "n ? 1", "10^3", "$"}) {
    EXPECT_THAT(refusal_of([&] { value_of(text); }), HasSubstr("column")) << text;
  }
}

TEST(Formula, RefusesQuicklyPastItsLimits) {
  EXPECT_THAT(refusal_of([] { value_of(std::string(1'000'000, '(')); }),
              HasSubstr("the limit is 4096"));
  for (const std::string unit : {"(", "-", "ctz(", "1?1:", "1?", "1**"}) {
    std::string deep;
    while (deep.size() < 4000) deep += unit;
    EXPECT_THAT(refusal_of([&] { value_of(deep + "1"); }), HasSubstr("at most 100 deep")) << unit;
  }
}

TEST(Formula, ItsFingerprintIgnoresSpellingButNotMeaning) {
  const auto print = [](const char* text) {
    return formula::Formula(text).candidate().fingerprint;
  };
  EXPECT_EQ(print("popcount(n-16)"), print(" popcount( (n) - 0x10 )"));
  EXPECT_NE(print("n-1"), print("1-n"));
}

TEST(Formula, TheFastPathAgreesWithThePlainOne) {
  EXPECT_TRUE(rc::check([] {
    const formula::Formula formula(any_formula(static_cast<int>(any_in(0, 4))));
    std::vector<u64> values(any_in(1, UserFormula::Evaluator::kMaxSize));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = mix(i) >> (i % 64);
    const auto batch = formula.evaluator();
    const auto fast = batch->values(values);
    RC_ASSERT(
        std::ranges::equal(fast, values, {}, {}, [&](u64 n) { return formula.value({&n, 1}); }));
  }));
}

}  // namespace
}  // namespace everyn::test
