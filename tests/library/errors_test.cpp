#include <cfloat>
#include <cmath>
#include <everyn/everyn.hpp>

#include "functions/measure.hpp"
#include "functions/screen.hpp"
#include "library/check.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

constexpr double kInf = HUGE_VAL;

Tally tally_of(const Check& check, unsigned threads = 1) {
  const auto claim = user_claim(check).make({});
  return sweep_inputs(claim, Inputs::range(claim->info().domain), {.threads = threads}).sum();
}

template <class Expected, class Actual>
Check of_constants(Expected expected, Actual actual) {
  return {"pair", between(0, 0), [=](int /*n*/) { return expected; },
          [=](int /*n*/) { return actual; }};
}

template <class Expected, class Actual>
double ulps(Expected expected, Actual actual, int mode = FE_TONEAREST) {
  const Tally tally = tally_of(of_constants(expected, actual).within_ulps(1).rounding(mode));
  return tally.worst.empty() ? -1 : tally.worst.front().value;
}

TEST(Errors, AUlpIsTheSpacingInTheReferencesBinade) {
  EXPECT_EQ(ulps(1.0, 1 + 0x1p-23F), 1);
  EXPECT_EQ(ulps(1 - 0x1p-26, 1.0F), 0.25);
  EXPECT_EQ(ulps(-0x1p-151, 0x1p-149F), 1.25);
  EXPECT_EQ(ulps(0.0, 0x1p-140F), 512);
  EXPECT_EQ(ulps(0x1p-1074, 0x3p-1074), 2);
  EXPECT_EQ(ulps(2 - 0x1p-60L, 2.0), 0x1p-8);
}

TEST(Errors, BelowAPowerOfTwoAUlpIsTheSpacingBelowIt) {
  EXPECT_EQ(ulps(1.0, 1 - 0x1p-24F), 1);
  EXPECT_EQ(ulps(-2.0, -2 + 0x1p-22F), 2);
  EXPECT_EQ(ulps(1.0L, 1 - 0x1p-53), 1);
  EXPECT_EQ(ulps(1.0, 1 - 0x1p-53), 1);
  EXPECT_EQ(ulps(0x1p-126, 0x1p-126F - 0x1p-149F), 1);
  EXPECT_EQ(ulps(1 + 0x1p-25, 1 - 0x1p-24F), 0.75);
}

TEST(Errors, AnInfiniteResultCountsAsTheNextPowerOfTwo) {
  EXPECT_EQ(ulps(double{FLT_MAX}, HUGE_VALF), 1);
  EXPECT_EQ(ulps(-double{FLT_MAX} - 0x1p102, -HUGE_VALF), 0.75);
  EXPECT_EQ(ulps(DBL_MAX, kInf), 1);
  EXPECT_EQ(ulps(double{FLT_MAX}, -HUGE_VALF), 0x1p25 - 1);
  EXPECT_EQ(ulps(1.0, kInf), kInf);
}

TEST(Errors, NansAndInfinitiesAreRightOrInfinitelyWrong) {
  const float nan = std::nanf("");
  const float inf = HUGE_VALF;
  EXPECT_EQ(ulps(std::nan(""), -nan), 0);
  EXPECT_EQ(ulps(kInf, inf), 0);
  EXPECT_EQ(ulps(1.0, nan), kInf);
  EXPECT_EQ(ulps(std::nan(""), 1.0F), kInf);
  EXPECT_EQ(ulps(kInf, -inf), kInf);
  EXPECT_EQ(ulps(kInf, FLT_MAX), kInf);
}

TEST(Errors, AnOverflowIsRightIfItIsWhatRoundingGives) {
  EXPECT_EQ(ulps(1e300, HUGE_VALF), 0);
  EXPECT_EQ(ulps(1e300, FLT_MAX, FE_DOWNWARD), 0);
  EXPECT_GT(ulps(1e300, HUGE_VALF, FE_DOWNWARD), 1e200);
  EXPECT_EQ(ulps(0x1p128, FLT_MAX), 1);
  EXPECT_GT(ulps(1e300, FLT_MAX), 1e200);
}

TEST(Errors, TheWrongZeroIsMisroundedButHasNoError) {
  const Tally tally = tally_of(of_constants(-0.0, 0.0F).within_ulps(0));
  EXPECT_EQ(std::tuple(tally.mismatches, tally.totals[0]), std::tuple(0, 1));
  EXPECT_FALSE(verify(of_constants(-0.0, 0.0F)));
}

TEST(Errors, RelativeErrorsAndTheLimitItself) {
  EXPECT_TRUE(verify(of_constants(4.0, 5.0F).within_relative(0.25)));
  EXPECT_FALSE(verify(of_constants(4.0, 5.0F).within_relative(0.2499)));
  EXPECT_TRUE(verify(of_constants(4.0, 6.0F).within_absolute(2)));
  EXPECT_FALSE(verify(of_constants(4.0, 6.0F).within_absolute(1.999)));
  EXPECT_FALSE(verify(of_constants(0.0, 0x1p-149F).within_relative(1e30)));
  EXPECT_FALSE(verify(of_constants(-0.0, 1.0).within_relative(1e30)));
  EXPECT_THAT(refusal_of([] { verify(of_constants(1.0, 1.0).within_ulps(std::nan(""))); }),
              HasSubstr("finite"));
}

#ifdef __SIZEOF_FLOAT128__
TEST(Errors, AnErrorJustAboveTheLimitIsNotRoundedDownToIt) {
  const __float128 just_past_halfway = __float128{1} + 0x1p-53 + 0x1p-110;
  EXPECT_FALSE(verify(of_constants(just_past_halfway, 1.0).within_ulps(0.5)));
  EXPECT_TRUE(verify(of_constants(just_past_halfway, 1 + 0x1p-52)));
}
#endif

TEST(Errors, TheVectorsMeasureAsThePlainCodeDoes) {
  std::vector<double> references;
  std::vector<float> actuals;
  const std::array special{
      0.0,     0x1p-150, 0x1p-149, 0x1p-126,    1.0, double{FLT_MAX}, 0x1.ffffffp127,
      0x1p128, DBL_MAX,  kInf,     std::nan("")};
  for (u64 i = 0; i < 60 * Column::kSize; ++i) {
    const auto pick = [&](u64 bits) {
      return special[bits % special.size()] * (bits >> 63U == 1 ? -1 : 1);
    };
    const double near =
        std::ldexp(static_cast<double>(mix(i) >> 11U), static_cast<int>(i % 300) - 215);
    references.push_back(i % 3 == 0 ? pick(mix(i)) : near);
    actuals.push_back(static_cast<float>(
        i % 2 == 0 ? pick(mix(~i)) : references.back() * (1 + 1e-8 * static_cast<double>(i % 7))));
  }
  for (const int mode : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    for (const Check& check : {of_constants(0.0, 0.0F).within_ulps(1).rounding(mode),
                               of_constants(0.0, 0.0F).within_relative(1).rounding(mode),
                               of_constants(0.0, 0.0F).within_absolute(1).rounding(mode)}) {
      const FunctionPair user = user_claim(check).make_pair({});
      for (std::size_t at = 0; at < references.size(); at += Column::kSize) {
        const auto measured = [&](Method method) {
          Measurements out;
          measure(user,
                  {detail::kTypeOf<double>, reinterpret_cast<const std::byte*>(&references[at])},
                  {detail::kTypeOf<float>, reinterpret_cast<const std::byte*>(&actuals[at])},
                  Column::kSize, method, out);
          return std::tuple(out.expected, out.actual, out.errors);
        };
        ASSERT_TRUE(measured(Method::fastest) == measured(Method::plain)) << mode << ' ' << at;
      }
    }
  }
}

TEST(Errors, TheScreenPassesExactlyWhatMeasuringWould) {
  const std::array special{0.0,         0x1p-150,        0x1p-149,       1.0,     1 + 0x1p-24,
                           1 + 0x1p-23, double{FLT_MAX}, 0x1.ffffffp127, 0x1p128, DBL_MAX,
                           kInf,        std::nan("")};
  const FunctionPair user = user_claim(of_constants(0.0, 0.0F).within_ulps(1)).make_pair({});
  Measurements plain;
  for (std::size_t i = 0; i < 4 * special.size() * special.size(); ++i) {
    const std::vector<double> references(20,
                                         special[i / 4 % special.size()] * (i % 2 == 0 ? 1 : -1));
    const std::vector<float> actuals(
        20, static_cast<float>(special[i / 4 / special.size()] * (i % 4 < 2 ? 1 : -1)));
    measure(user, {detail::kTypeOf<double>, reinterpret_cast<const std::byte*>(references.data())},
            {detail::kTypeOf<float>, reinterpret_cast<const std::byte*>(actuals.data())}, 1,
            Method::plain, plain);
    for (const double most : {0.0, 0.4, 0.5, 1.0}) {
      const auto screened = screen(references, actuals.data(), most);
      // It leaves any overflow that is not just right to be measured.
      if ((std::abs(references[0]) <= FLT_MAX && !std::isinf(actuals[0])) || plain.errors[0] == 0) {
        ASSERT_EQ(screened.has_value(), plain.errors[0] <= most)
            << references[0] << ' ' << actuals[0];
      }
      if (!screened) continue;
      EXPECT_LE(plain.errors[0], most);
      EXPECT_EQ(screened->sum, 20 * plain.expected[0]);
      EXPECT_EQ(screened->actual_sum, 20 * plain.actual[0]);
      EXPECT_EQ(screened->misrounded, plain.expected[0] != plain.actual[0] ? 20 : 0);
      EXPECT_EQ(screened->above_half, plain.errors[0] > 0.5 ? 20 : 0);
    }
  }
}

TEST(Errors, TiesGoToTheSmallestInputOnAnyThreads) {
  Check check(
      "ties", between(-50'000, 50'000), [](int /*n*/) { return 1.0; },
      [](int n) { return n % 1000 == -7 || n % 1000 == 7 ? 1 + 0x3p-23F : 1.0F; });
  const Tally tally = tally_of(check.within_ulps(3));
  EXPECT_EQ(tally, tally_of(check, 3));
  EXPECT_EQ(tally.totals[0], 100);
  EXPECT_THAT(tally.histogram, ElementsAre(99'901, 0, 0, 100));
  EXPECT_THAT(verify(check).report, HasSubstr("3 ULP, at -49007"));
}

TEST(Errors, AModeThatTheCandidateLeavesBehindReachesNoOtherCall) {
  const auto third = [](float x) {
    const volatile float kept_apart = x;
    const volatile float result = kept_apart / 3;
    return +result;
  };
  const auto upward = [&](float x) { return std::fesetround(FE_UPWARD), third(x); };
  const auto leaking_late = [&](float x) {
    const float result = third(x);
    return std::fesetround(FE_UPWARD), result;
  };
  const auto domain = between(1.0F, 1 + 0x1p-23F * 29'999);
  const Result wrong = verify(Check("before", domain, third, upward));
  EXPECT_EQ(wrong.mismatches, 10'000);
  EXPECT_THAT(wrong.report, HasSubstr("the candidate leaves the floating-point modes"));
  EXPECT_TRUE(verify(Check("after", domain, third, leaking_late)));
}

TEST(Errors, OnlyTheCandidateRunsInTheRoundingMode) {
  const auto reference = [](double x) { return std::fegetround() == FE_TONEAREST ? x / 3 : 0; };
  Check third("third", between(1.0F, 1.01F), reference, [](float x) { return x / 3; });
  EXPECT_TRUE(verify(third.rounding(FE_UPWARD)));
  EXPECT_THAT(verify(third.within_ulps(0.5)).report, HasSubstr("third (rounding=upward): fails"));
  EXPECT_TRUE(verify(third.rounding(FE_TONEAREST)));
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

}  // namespace
}  // namespace everyn::test
