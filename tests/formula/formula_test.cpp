#include "formula/formula.hpp"
#include "formula/division.hpp"
#include "formula/parser.hpp"
#include "formula/planes.hpp"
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

// The estimate is furthest off for large values, and the result changes at multiples of the
// divisor.
TEST(Formula, ColumnsDivideAsTheHardwareDoes) {
  EXPECT_TRUE(rc::check([] {
    const u64 any = std::max<u64>(1, any_u64() >> any_in(20, 63));
    for (const u64 by : {any, any_in(1, 20), low_mask(30) - 3 + any_in(0, 6), any_n()}) {
      std::vector<u64> values{0, kMaxU64, by - 1};
      for (u64 seed = any_u64(); values.size() < 200; ++seed) {
        const u64 large = mix(seed) | (seed % 2 == 0 ? 0xFFFFFFF0FFFFFF00 : 0);
        values.insert(values.end(), {large, large / by * by, large / by * by - 1});
      }
      // In pieces of each size, so that every value meets every width of vector.
      for (const std::size_t size : {values.size(), std::size_t{4}, std::size_t{1}}) {
        std::vector<u64> quotients(values.size());
        std::vector<u64> remainders(values.size());
        for (std::size_t i = 0; i < values.size(); i += size) {
          const auto piece = std::span(values).subspan(i, std::min(size, values.size() - i));
          formula::divide_column(piece, by, &quotients[i]);
          formula::reduce_column(piece, by, &remainders[i]);
        }
        RC_ASSERT(std::ranges::equal(quotients, values, {}, {}, [&](u64 x) { return x / by; }));
        RC_ASSERT(std::ranges::equal(remainders, values, {}, {}, [&](u64 x) { return x % by; }));
      }
    }
  }));
}

// Runs the circuit whatever it costs. The planes show six bits, so the formula is shifted to show
// any.
void expect_planes_agree(const std::string& text, u64 shift, std::span<const u64> firsts) {
  const formula::Formula formula(fmt::format("({}) >> {}", text, shift));
  const auto circuit = formula::circuit_of(formula.expression());
  if (!circuit) return;
  const auto planes = formula::plane_evaluator(*circuit, nullptr);
  for (const u64 first : firsts) {
    const auto& sliced = *planes->sliced_values(first);
    for (u64 lane = 0; lane < 1024; lane += lane < 8 ? 1 : 29) {
      const u64 n = first + lane;
      const u64 value = formula.value({&n, 1});
      u64 seen = (sliced.any_higher_bit[lane / 64] >> (lane % 64) & 1U) << 6U;
      for (std::size_t k = 0; k < 6; ++k)
        seen |= (sliced.low_bits[k][lane / 64] >> (lane % 64) & 1U) << k;
      ASSERT_EQ(seen, value % 64 + (value >= 64 ? 64 : 0))
          << text << " >> " << shift << " at " << n;
    }
  }
}

TEST(Formula, ThePlanesAgreeWithThePlainPath) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = any_formula(static_cast<int>(any_in(0, 4)));
    const std::array<u64, 4> firsts{any_n() << 10U, 0, kMaxU64 << 10U, any_u64() << 10U};
    for (const u64 shift : {u64{0}, any_in(1, 63)}) expect_planes_agree(text, shift, firsts);
  }));
}

TEST(Formula, ThePlanesHaveEveryOperation) {
  const std::array<u64, 5> firsts{0, kGolden << 10U, u64{1} << 63U, 1U << 20U, kMaxU64 << 10U};
  for (const char* text : {"n + (n >> 7) + 3",
                           "(n >> 9) - n",
                           "n * 11",
                           "popcount(n) * ctz(n)",
                           "n / 7",
                           "n % 7",
                           "n / 1 + n % 1",
                           "n % 64 + n / 64",
                           "n / 0xF000000000000001",
                           "n % 0xF000000000000001",
                           "n << n % 128",
                           "n >> n % 128",
                           "n & n >> 1 | n ^ ~n << 3",
                           "n < n << 5",
                           "n == (n & 1023)",
                           "n & 4 ? n : ~n",
                           "popcount(~n)",
                           "ctz(n)",
                           "clz(n)",
                           "ctz(~n) + clz(~n)",
                           "popcount(n & 0x7FFFFF) + popcount(n >> 40)",
                           "ctz(n >> 41) + ctz(n >> 40) + clz(n << 41)",
                           "(n & 3) + (n >> 1 & 3) - (n >> 2 & 1)",
                           "(n & 255) + (n >> 3 & 255) - (n >> 2 & 1023)",
                           "(n + (n >> 5) & 0x1F0) - (n - 77 & 7)"}) {
    ASSERT_TRUE(formula::circuit_of(formula::parse(text))) << text;
    for (u64 shift = 0; shift < 64; shift += 6) expect_planes_agree(text, shift, firsts);
  }
}

// Random lanes seldom have more than a few trailing zeros, or a count far from 32.
TEST(Formula, ThePlanesCountFromNoneToAll) {
  for (unsigned k = 10; k < 64; ++k) {
    const std::array<u64, 2> firsts{u64{1} << k, kMaxU64 << k};
    for (const char* text : {"popcount(n)", "popcount(~n)", "ctz(n)", "clz(n)", "clz(~n)"}) {
      for (const u64 shift : {0U, 6U}) expect_planes_agree(text, shift, firsts);
    }
  }
}

TEST(Formula, OnlyCheapOnesRunOnPlanes) {
  const auto on_planes = [](const char* text) {
    return formula::Formula(text).evaluator()->sliced_values(0) != nullptr;
  };
  for (const char* text : {"popcount(n) + ctz(n) - 1", "popcount(n - 1) % 2", "64"})
    EXPECT_TRUE(on_planes(text)) << text;
  for (const char* text : {"n * n * n", "n % 1009", "7 / n", "n / 0"})
    EXPECT_FALSE(on_planes(text)) << text;
}

// The planes only say whether a group agrees, so one wrong lane must be enough, in any bit.
TEST(Formula, ASweepOnPlanesFindsOneWrongN) {
  EXPECT_TRUE(rc::check([] {
    const u64 first = (any_n() >> 14U | 1U) << 13U;
    const u64 n = first + any_in(0, 4095);
    const bool winner = any_in(0, 1) == 0;
    const u64 error = u64{1} << any_in(0, 63);
    const std::string text = winner ? fmt::format("(parity(n-1) ^ n == {}) * {}", n, error)
                                    : fmt::format("popcount(n-1) ^ (n == {}) * {}", n, error);
    RC_ASSERT(formula::Formula(text).evaluator()->sliced_values(0) != nullptr);
    const auto claim =
        cli::make_built_in_claim(with_formula(winner ? "counter-winner" : "counter", text));
    Findings findings(2);
    claim->checker()->check(Range{first, first + 4095}, findings, StopToken());
    RC_ASSERT(failing_n(findings.listed.items()) == std::vector{n});
  }));
}

}  // namespace
}  // namespace everyn::test
