#include <cmath>
#include <everyn/everyn.hpp>
#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(Library, VerifyHoldsOrListsTheSmallestFailures) {
  const auto third = [](std::uint32_t n) { return n / 3; };
  const Check check("third", {0, 99'999}, third, [](u64 n) { return n * 21846 >> 16U; });
  EXPECT_TRUE(verify(check, {.to = 32767}));
  const Result result = verify(check, {.max_listed = 2});
  EXPECT_FALSE(result);
  EXPECT_EQ(result.checked, 100'000);
  ASSERT_EQ(result.first_mismatches.size(), 2);
  const Failure& first = result.first_mismatches[0];
  EXPECT_EQ(std::tie(first.n, first.expected, first.actual), std::tuple(32768, "10922", "10923"));
  EXPECT_THAT(result.report, HasSubstr("third: fails"));
}

TEST(Library, AnExceptionIsReportedWithItsN) {
  const auto throwing = [](u64 n) { return n == 5000 ? throw std::domain_error("no") : n; };
  const Result result = verify(Check("throws", {0, 9999}, [](auto n) { return n; }, throwing));
  ASSERT_EQ(result.mismatches, 1);
  EXPECT_EQ(result.first_mismatches[0].n, 5000);
  EXPECT_EQ(result.first_mismatches[0].exception, "the candidate threw: no");
}

TEST(Library, FloatsCompareByBitsButAllNansAreEqual) {
  const Check negated(
      "negated", {0, 0xFFFFFFFF}, [](float x) { return -x; }, [](float x) { return 0 - x; });
  EXPECT_TRUE(verify(negated, {.from = 0x7F7FFF00, .to = 0x7F8000FF}));
  const Result zero = verify(negated, {.to = 100});
  ASSERT_EQ(zero.mismatches, 1);
  EXPECT_EQ(zero.first_mismatches[0].expected, "-0");
}

TEST(Library, IntegersCompareByValue) {
  const Check check("signs", {0, 10}, [](int n) { return n - 1; }, [](u64 n) { return n - 1; });
  const Result result = verify(check);
  ASSERT_EQ(result.mismatches, 1);
  EXPECT_EQ(result.first_mismatches[0].expected, "-1");
}

TEST(Library, RefusesADomainThatItsFunctionsWouldTruncate) {
  const auto narrow = [](std::uint32_t n) { return n; };
  EXPECT_THAT(refusal_of([&] { verify(Check("wide", {0, 1ULL << 32U}, narrow, narrow)); }),
              HasSubstr("at most 4294967295"));
}

TEST(Library, AnswersThatVaryAreAnErrorAndNoVerdict) {
  std::atomic<int> calls = 0;
  const Check check(
      "unsteady", {0, 9999}, [](u64 n) { return n; },
      [&](u64 n) { return n == 5000 && calls++ == 0 ? 0 : n; });
  EXPECT_THROW(verify(check), std::runtime_error);
}

}  // namespace
}  // namespace everyn::test
