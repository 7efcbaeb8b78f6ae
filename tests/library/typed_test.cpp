#include <cmath>
#include <everyn/everyn.hpp>

#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(TypedDomain, MinusOneToOneIsOneJobWithBothZeros) {
  const auto not_minus_zero = [](float x) { return x != 0 || !std::signbit(x); };
  const Result result = verify(property("zeros", between(-0x1p-140F, 0x1p-140F), not_minus_zero));
  EXPECT_EQ(result.checked, 2 * 513);
  ASSERT_EQ(result.mismatches, 1);
  EXPECT_EQ(result.first_mismatches[0].n, 0x80000000);
  EXPECT_THAT(result.report, HasSubstr("-0 (-0x0p+0)  true      false"));
  EXPECT_EQ(verify(property("from zero", between(0.0F, 0x1p-149F), not_minus_zero)).checked, 3);
}

TEST(TypedDomain, TheSmallestFailuresAreTheSmallestValues) {
  const Check check(
      "halve", all<std::int16_t>(), [](int n) { return n / 2; },
      [](int n) { return n >> 1; });  // NOLINT(bugprone-signed-bitwise)
  const Result result = verify(check);
  EXPECT_EQ(result.mismatches, 16384);
  EXPECT_EQ(static_cast<int>(result.first_mismatches[0].n), -32767);
  EXPECT_EQ(verify(check, {.from = -3, .to = 100}).mismatches, 2);
}

TEST(TypedDomain, EveryCombinationIsTriedOnce) {
  const auto domain =
      product(between(-2, 2), all<bool>(), product(between(-0x1p-1074, 0.0), all<std::uint8_t>()));
  const auto code = [](int a, bool b, double c, unsigned d) {
    const unsigned place = c < 0 ? 0 : 2 - static_cast<unsigned>(std::signbit(c));
    return ((static_cast<unsigned>(a + 2) * 2 + (b ? 1 : 0)) * 3 + place) * 256 + d;
  };
  const Result result = verify(Check("grid", domain, code, [&](auto... values) {
    return code(values...) == 4000 ? 0 : code(values...);
  }));
  EXPECT_EQ(result.checked, 7680);
  ASSERT_EQ(result.mismatches, 1);
  EXPECT_EQ(result.first_mismatches[0].n, 4000);
  EXPECT_THAT(result.report, HasSubstr("(0, 1, -5e-324 (-0x1p-1074), 160)"));
  EXPECT_THAT(result.report, HasSubstr("29,487,360"));  // the sum of 0 .. 7679
}

TEST(TypedDomain, RefusesWhatItCouldNotReallyTry) {
  const auto refusal = [](const Check& check) { return refusal_of([&] { verify(check); }); };
  const auto yes = [](auto... /*values*/) { return true; };
  EXPECT_THAT(refusal(property("back", between(2, 1), yes)), HasSubstr("between(2, 1)"));
  EXPECT_THAT(refusal(property("nan", between(0.0, std::nan("")), yes)),
              HasSubstr("must be numbers"));
  EXPECT_THAT(refusal(property("huge", product(all<u64>(), all<bool>()), yes)),
              HasSubstr("more than 2^64"));
  EXPECT_THAT(refusal(property("cut", between(0, 256), [](std::uint8_t /*n*/) { return true; })),
              HasSubstr("reaches 256"));
  EXPECT_THAT(refusal(property("sign", between(-1, 1), [](unsigned /*n*/) { return true; })),
              HasSubstr("reaches -1"));
  EXPECT_THAT(refusal(property("blur", all<int>(), [](float /*x*/) { return true; })),
              HasSubstr("cannot hold exactly"));
  EXPECT_THAT(refusal(property("ints", all<bool>(), yes).within_ulps(1)),
              HasSubstr("return integers"));
  EXPECT_THAT(refusal(property("mode", all<bool>(), yes).rounding(12345)), HasSubstr("FE_UPWARD"));
}

TEST(TypedDomain, TheBoundsOfVerifyAreValues) {
  const Check floats = property("eighths", all<float>(), [](float x) { return x != 0.25F; });
  const Result result = verify(floats, {.from = 0.125, .to = 0.5});
  EXPECT_EQ(result.checked, (u64{2} << 23U) + 1);
  EXPECT_EQ(result.mismatches, 1);
  EXPECT_EQ(verify(floats, {.from = 0.1, .to = 0.1F}).checked, 1);
  EXPECT_EQ(verify(floats, {.from = -HUGE_VAL, .to = -0x1.fffffep127}).checked, 2);
  const Check ints = property("any", all<std::int64_t>(), [](std::int64_t /*n*/) { return true; });
  EXPECT_EQ(verify(ints, {.from = -5, .to = 1e3}).checked, 1006);
  EXPECT_EQ(verify(ints, {.from = INT64_MAX - 1}).checked, 2);
  EXPECT_THAT(refusal_of([&] { verify(ints, {.from = 0.5, .to = 1}); }), HasSubstr("--from"));
}

TEST(TypedDomain, BetweenTakesANamedTypeAndNeverWrapsAnEnd) {
  const auto yes = [](auto /*value*/) { return true; };
  EXPECT_EQ(verify(property("wide", between<u64>(1, 1000), yes)).checked, 1000);
  EXPECT_EQ(verify(property("floats", between<float>(1, 2), yes)).checked, (1U << 23U) + 1);
  for (const Check& check :
       {property("high", between<std::uint8_t>(0, 300), yes),
        property("low", between<u64>(-1, 5), yes), property("half", between<int>(0.5, 5), yes)}) {
    EXPECT_THAT(refusal_of([&] { verify(check); }), HasSubstr("no value of"));
  }
}

#if defined(__FLT16_MAX__) && defined(__x86_64__)
TEST(TypedDomain, HalfFloatsGoInAndOut) {
  const auto third = [](double x) { return x / 3; };
  EXPECT_TRUE(verify(Check("divide", all<_Float16>(), third,
                           [](float x) { return static_cast<_Float16>(x / 3); })));
  const Result twice = verify(Check(
      "double", all<_Float16>(), [](_Float16 x) { return x; },
      [](float x) { return static_cast<_Float16>(x == 1.5F ? 3 : x); }));
  ASSERT_EQ(twice.mismatches, 1);
  EXPECT_EQ(std::tie(twice.first_mismatches[0].expected, twice.first_mismatches[0].actual),
            std::tuple("1.5", "3"));
}
#endif

}  // namespace
}  // namespace everyn::test
