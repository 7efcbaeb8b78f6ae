#include <oneapi/tbb/parallel_for.h>

#include <cmath>
#include <everyn/everyn.hpp>
#include <thread>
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
      "negated", all<float>(), [](float x) { return -x; }, [](float x) { return 0 - x; });
  EXPECT_TRUE(verify(negated, {.from = 3.4e38}));
  const Result zero = verify(negated, {.from = 0, .to = 1e-43});
  ASSERT_EQ(zero.mismatches, 1);
  EXPECT_EQ(zero.first_mismatches[0].expected, "-0");
}

TEST(Library, IntegersCompareByValue) {
  const Check check("signs", {0, 10}, [](int n) { return n - 1; }, [](u64 n) { return n - 1; });
  const Result result = verify(check);
  ASSERT_EQ(result.mismatches, 1);
  EXPECT_EQ(result.first_mismatches[0].expected, "-1");
  EXPECT_EQ(result.first_mismatches[0].actual, "18446744073709551615");
}

TEST(Library, RefusesADomainThatItsFunctionsWouldTruncate) {
  const auto narrow = [](std::uint32_t n) { return n; };
  EXPECT_THAT(refusal_of([&] { verify(Check("wide", {0, 1ULL << 32U}, narrow, narrow)); }),
              HasSubstr("reaches 4294967296"));
  const auto is_negative = [](std::int32_t n) { return n < 0; };
  EXPECT_THAT(refusal_of([&] { verify(Check("bits", {0, 0xFFFFFFFF}, is_negative, is_negative)); }),
              HasSubstr("reaches 4294967295"));
}

TEST(Library, AnswersThatVaryAreAnErrorAndNoVerdict) {
  std::atomic<int> calls = 0;
  const Check check(
      "unsteady", {0, 9999}, [](u64 n) { return n; },
      [&](u64 n) { return n == 5000 && calls++ == 0 ? 0 : n; });
  EXPECT_THROW(verify(check), std::runtime_error);
}

TEST(Library, AFunctionWithALoopOfItsOwnIsNotEnteredTwiceOnOneThread) {
  const auto nested = [](u64 n) {
    thread_local u64 scratch = 0;
    scratch = n;
    tbb::parallel_for(0, 4, [](int part) { std::this_thread::sleep_for(Seconds(part * 1e-5)); });
    return scratch;
  };
  const Result result =
      verify(Check("nested", {0, 2999}, [](u64 n) { return n; }, nested), {.threads = 4});
  EXPECT_TRUE(result.holds) << result.report;
}

TEST(Library, WorkersGetTheStackOfTheMainThreadEvenIfOneTbbStartedEarlier) {
  if (wanted_stack_bytes() < std::size_t{8} << 20U) GTEST_SKIP() << "needs `ulimit -s` of 8 MiB";
  tbb::parallel_for(0, 64, [](int /*part*/) { std::this_thread::sleep_for(Seconds(1e-4)); });
  const auto deep = [](u64 n) {
    std::array<volatile char, std::size_t{6} << 20U> frame;
    for (std::size_t i = frame.size(); i > 0; i -= 2048) frame[i - 1] = 1;
    return n * static_cast<u64>(frame.back());
  };
  EXPECT_TRUE(verify(Check("deep", {0, 4999}, [](u64 n) { return n; }, deep), {.threads = 2}));
}

TEST(Library, VerifyJoinsItsWorkersBeforeItThrows) {
  std::atomic<int> inside = 0;
  std::atomic<bool> slow_call_began = false;
  std::atomic<bool> spoilt = false;
  const auto candidate = [&](u64 n) {
    if (!slow_call_began.exchange(true)) {
      ++inside;
      std::this_thread::sleep_for(Seconds(1));
      --inside;
    } else if (n > 100 && !spoilt.exchange(true)) {
      return n + 1;
    }
    return n;
  };
  EXPECT_THROW(verify(Check(
                          "slow", {0, 9999}, [](u64 n) { return n; }, candidate),
                      {.threads = 2}),
               std::runtime_error);
  EXPECT_EQ(inside, 0);
}

}  // namespace
}  // namespace everyn::test
