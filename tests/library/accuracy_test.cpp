#include <dlfcn.h>

#include <cerrno>
#include <cmath>
#include <everyn/everyn.hpp>

#include "library/check.hpp"
#include "library/sample_run.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

constexpr std::array kEveryMode{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

Summary run_on(const Check& check, InputKind inputs, Count samples, unsigned threads = 2) {
  SweepOptions options;
  options.inputs = inputs;
  options.samples = samples;
  options.threads = threads;
  options.quiet = true;
  return run_sample(user_claim(check).make_pair({}), options);
}

bool signals(double x) { return std::isnan(x) && (std::bit_cast<u64>(x) >> 51U & 1U) == 0; }

TEST(Accuracy, AWiderReferenceSeesASignallingNan) {
  const auto own = [](float x) {
    return std::isnan(x) && (std::bit_cast<std::uint32_t>(x) >> 22U & 1U) == 0;
  };
  const Result result = verify(Check("signals", all<float>(), signals, own), {.from = HUGE_VALF});
  EXPECT_TRUE(result) << result.report;
  EXPECT_EQ(result.checked, 1U << 23U);
}

TEST(Accuracy, TheWorstInputsAreThoseOfAPlainSort) {
  const auto offset = [](float x) {
    return static_cast<double>(mix(std::bit_cast<std::uint32_t>(x)) % 4096) / 8192;
  };
  const Check check =
      Check(
          "noise", between(1.0F, 1.01F), [&](float x) { return x + offset(x) * 0x1p-23; },
          [](float x) { return x; })
          .within_ulps(1);
  std::vector<std::pair<double, float>> all_errors;
  for (auto bits = std::bit_cast<std::uint32_t>(1.0F); std::bit_cast<float>(bits) <= 1.01F; ++bits)
    all_errors.emplace_back(-offset(std::bit_cast<float>(bits)), std::bit_cast<float>(bits));
  std::ranges::sort(all_errors);
  const Result result = verify(check);
  ASSERT_EQ(result.worst.size(), 10);
  EXPECT_EQ(result.max_error, -all_errors.front().first);
  for (std::size_t i = 0; i < result.worst.size(); ++i)
    EXPECT_EQ(std::pair(-result.worst[i].value, std::stof(result.worst[i].input)), all_errors[i]);
}

TEST(Accuracy, AConditionKeepsTheFunctionsFromOtherInputs) {
  const auto inverse = [](int x) {
    return x % 3 == 0 ? throw std::runtime_error("called") : 1000 / x;
  };
  Check check("inverse", between(-3000, 3000), inverse, inverse);
  const Result result = verify(check.where([](int x) { return x % 3 != 0; }));
  EXPECT_TRUE(result) << result.report;
  EXPECT_THAT(result.report, HasSubstr("2,001, for which the condition is false"));
  EXPECT_EQ(verify(check.where([](int x) { return x % 3 != 0 || x == 6; })).mismatches, 1);
  EXPECT_FALSE(verify(check.where([](int x) { return x > 3000; })));
  EXPECT_THAT(refusal_of([&] { verify(check.where([](short x) { return x > 0; })); }),
              HasSubstr("types of the domain"));
}

TEST(Accuracy, EffectsAreComparedOnlyWhenAskedFor) {
  const auto noisy = [](float x) {
    if (x == 1) std::feraiseexcept(FE_DIVBYZERO);
    if (x == 2) errno = EDOM;
    return x;
  };
  Check check("noisy", between(1.0F, 2.0F), [](float x) { return x; }, noisy);
  const auto mismatches = [&](float x) { return verify(check, {.from = x, .to = x}).mismatches; };
  EXPECT_EQ(mismatches(1) + mismatches(2), 0);
  check.also("flags");
  EXPECT_EQ(std::pair(mismatches(1), mismatches(2)), std::pair(u64{1}, u64{0}));
  check.also("errno");
  EXPECT_EQ(std::pair(mismatches(1), mismatches(2)), std::pair(u64{0}, u64{1}));
}

TEST(Search, FollowsAZeroThatNoDrawWouldMeet) {
  // The error is below the noise until x is within a few thousand doubles of the zero.
  const auto exact = [](double x) { return x - 12345.678L; };
  const auto spoilt = [&](double x) {
    return static_cast<double>(exact(x) * (std::abs(exact(x)) < 1e-9L ? 1.5L : 1));
  };
  const Check check = Check("zero", all<double>(), exact, spoilt).within_ulps(1);
  const Result result = verify(check, {.search = 800'000});
  EXPECT_GT(result.max_error, 1e15);
  EXPECT_NEAR(std::stod(result.worst.front().input), 12345.678, 1e-9);
}

TEST(Search, GivesTheSameOnAnyNumberOfThreads) {
  const Check one = Check(
                        "one", between(0.5, 3.0), [](long double x) { return x * x * x - x / 3; },
                        [](double x) { return x * x * x - x / 3; })
                        .within_ulps(1);
  const Check two = Check(
                        "two", product(all<double>(), all<double>()),
                        [](long double x, long double y) { return x / 3 * y; },
                        [](double x, double y) { return x * (1.0 / 3) * y; })
                        .within_ulps(1);
  for (const Check& check : {one, two}) {
    const Summary alone = run_on(check, InputKind::search, 420'001, 1);
    const Summary shared = run_on(check, InputKind::search, 420'001, 3);
    EXPECT_EQ(alone.extent.checked, 420'001);
    EXPECT_EQ(alone.verdict(), Verdict::fails);
    EXPECT_EQ(
        std::tie(alone.worst, alone.profile, alone.failures.count, alone.failures.smallest),
        std::tie(shared.worst, shared.profile, shared.failures.count, shared.failures.smallest));
  }
}

class Exact : public testing::Test {
 protected:
  void SetUp() override {
    if (::dlopen("libmpfr.so.6", RTLD_LAZY) == nullptr) GTEST_SKIP() << "needs MPFR";
  }
};

// IEEE 754 says just what these give and raise, so the processor is an independent calculation.
TEST_F(Exact, AgreesWithTheProcessorInEveryMode) {
  // The compiler's own rint holds only for rounding to nearest.
  static float (*const volatile real_rint)(float) = ::rintf;
  for (const int mode : kEveryMode) {
    std::array checks{
        Check("sqrt", all<double>(), mpfr("sqrt"), [](double x) { return std::sqrt(x); }),
        Check("rint", all<float>(), mpfr("rint"), [](float x) { return real_rint(x); }),
        Check("fdim", product(all<float>(), all<float>()), mpfr("fdim"),
              [](float x, float y) { return std::fdim(x, y); }),
        Check("fma", product(all<double>(), all<double>(), all<double>()), mpfr("fma"),
              [](double x, double y, double z) { return std::fma(x, y, z); })};
    for (Check& check : checks) {
      const Summary summary = run_on(check.rounding(mode).also("flags"), InputKind::random, 20'000);
      EXPECT_EQ(summary.verdict(), Verdict::holds) << summary.job.claim.name << ' ' << mode;
    }
  }
}

TEST_F(Exact, AnExactZeroHasTheSignOfItsMode) {
  const auto one = between(1.0, 1.0);
  Check check("fma", product(one, one, between(-1.0, -1.0)), mpfr("fma"),
              [](double, double, double) { return -0.0; });
  EXPECT_FALSE(verify(check));
  EXPECT_TRUE(verify(check.rounding(FE_DOWNWARD)));
}

TEST_F(Exact, SeesWhatNoDoubleCan) {
  Check check("exp", between(0x1p-100F, 0x1p-100F), mpfr("exp"), [](float) { return 1.0F; });
  EXPECT_TRUE(verify(check));
  EXPECT_FALSE(verify(check.rounding(FE_UPWARD)));
  Check huge("exp", between(1e300, 1e300), mpfr("exp"),
             [](double) { return std::numeric_limits<double>::max(); });
  EXPECT_FALSE(verify(huge));
  EXPECT_TRUE(verify(huge.rounding(FE_TOWARDZERO)));
}

}  // namespace
}  // namespace everyn::test
