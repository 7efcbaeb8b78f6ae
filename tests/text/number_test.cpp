#include "text/number.hpp"
#include "base/divisor.hpp"
#include "support/support.hpp"
#include "text/duration.hpp"
#include "text/text.hpp"

namespace everyn::test {
namespace {

TEST(Number, ReadsEveryDocumentedForm) {
  const std::vector<std::pair<const char*, u64>> cases{{"1000000", 1000000},
                                                       {"1_000_000", 1000000},
                                                       {"1,000,000", 1000000},
                                                       {"1'000'000", 1000000},
                                                       {"1e6", 1000000},
                                                       {"1E6", 1000000},
                                                       {"2.5e9", 2500000000},
                                                       {"010", 10},
                                                       {"0xFF", 255},
                                                       {"0XfF", 255},
                                                       {"0b101", 5},
                                                       {"2^40", 1ULL << 40U},
                                                       {"2**40", 1ULL << 40U},
                                                       {"1<<40", 1ULL << 40U},
                                                       {"2^64-1", kMaxU64},
                                                       {"max", kMaxU64},
                                                       {"2^64 - 1e9", 18446744072709551616U},
                                                       {"3*2^60+5", 3458764513820540933},
                                                       {"2^200-2^200+7", 7},
                                                       {" (1+2)*3 ", 9},
                                                       {"1-2+5", 4},
                                                       {"2^3^2", 512},
                                                       {"0x1e+1", 31}};
  for (const auto& [text, value] : cases) EXPECT_EQ(parse_number(text, "--to"), value) << text;
}

TEST(Number, RefusesWithTheOptionAndTheValue) {
  for (const std::string text :
       {"-1",     "1.5", "1,5", "1,0000", "1.000",   "2^64",    "18446744073709551616",
        "12abc",  "",    " ",   "1 000",  "0x",      "1e",      "1e-3",
        "1.25e1", "1_",  "1-2", "(1",     "9^9^9^9", "1e99999", "1<<1e9"}) {
    EXPECT_THAT(refusal_of([&] { parse_number(text, "--to"); }), HasSubstr("--to '" + text + "'"));
  }
}

TEST(Number, StatesItsLimits) {
  EXPECT_THAT(refusal_of([] { parse_number(std::string(1001, '0'), "N"); }),
              HasSubstr("at most 1000 characters"));
  EXPECT_THAT(refusal_of([] { parse_number(std::string(900, '('), "N"); }),
              HasSubstr("at most 32 deep"));
}

TEST(Number, RoundTripsInEveryFormThatReportsPrint) {
  EXPECT_TRUE(rc::check([] {
    const u64 n = any_n();
    for (const std::string& text :
         {std::to_string(n), grouped(n), bound_text(n), fmt::format("0x{:X}", n),
          fmt::format("0b{:b}", n), near_power_text(n).value_or(std::to_string(n))}) {
      RC_ASSERT(parse_number(text, "N") == n);
    }
  }));
}

TEST(Number, IsExactOrRefused) {
  EXPECT_TRUE(rc::check([] {
    const u64 a = any_n();
    const u64 b = any_n();
    const u64 c = any_n();
    const u128 product = u128{a} * b;
    const std::string text = fmt::format("{}*{}-{}", a, b, c);
    if (product >= c && product - c <= kMaxU64) {
      RC_ASSERT(parse_number(text, "N") == static_cast<u64>(product - c));
    } else {
      RC_ASSERT_THROWS_AS(parse_number(text, "N"), BadInput);
    }
  }));
}

TEST(Duration, ReadsEveryDocumentedFormAndRefusesTheRest) {
  const std::vector<std::pair<const char*, double>> cases{
      {"90", 90},     {"90s", 90},         {"1.5h", 5400},         {"1h30m", 5400},
      {"2d", 172800}, {"08:00:00", 28800}, {"1-12:00:00", 129600}, {"10:30", 630},
      {"250ms", 0.25}};
  for (const auto& [text, seconds] : cases)
    EXPECT_DOUBLE_EQ(parse_duration(text, "--time-limit").count(), seconds) << text;
  for (const char* text : {"", "0", "-1", "1,5h", "1h30", "30m1h", "1:61", "1-12:00", "nan", "inf",
                           "8 hours", "1e99"}) {
    EXPECT_THAT(refusal_of([&] { parse_duration(text, "--time-limit"); }),
                HasSubstr("--time-limit"))
        << text;
  }
}

TEST(Divisor, AgreesWithTheHardware) {
  EXPECT_TRUE(rc::check([] {
    const u64 by = any_n();
    for (const u64 x : {any_n(), any_u64(), kMaxU64, by, by - 1, kMaxU64 / by * by}) {
      RC_ASSERT(Divisor(by).divide(x) == x / by);
      RC_ASSERT(Divisor(by).remainder(x) == x % by);
    }
  }));
}

}  // namespace
}  // namespace everyn::test
