#include "counter/claim.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(Driver, TheResultIsTheSameForAnySplitThreadCountAndKernel) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(150'000);
    ClaimRequest request{any_in(0, 1) == 0 ? "counter" : "counter-winner"};
    if (any_in(0, 1) == 0)
      request.candidate = {CandidateKind::formula, "popcount(n-1) + (n % 1009 == 5)"};
    const Coverage whole = sweep(request, range, 1);

    Coverage pieces;
    for (u64 first = range.first;;) {
      const u64 last = any_in(0, 2) == 0 ? range.last : any_in(first, range.last);
      const auto& kernels = counter::available_kernels();
      request.kernel = kernels[any_in(0, kernels.size() - 1)].name;
      pieces.add(sweep(request, {first, last}, static_cast<unsigned>(any_in(1, 5))));
      if (last == range.last) break;
      first = last + 1;
    }
    RC_ASSERT(bool(whole.covered() == RangeSet(range) && pieces.blocks() == whole.blocks()));
    RC_ASSERT(bool(pieces.mismatches().items() == whole.mismatches().items()));
  }));
}

TEST(Driver, CountsEveryMismatchAndListsTheSmallest) {
  const Coverage done = sweep_inputs(cli::make_claim(with_formula("counter", "64")),
                                     Inputs::spread({5, 300'004}), {.threads = 3, .listed = 3});
  EXPECT_EQ(done.tally().mismatches, 300'000);
  EXPECT_THAT(failing_n(done), ElementsAre(5, 6, 7));
}

TEST(Driver, FailFastEndsWithTheFirstMismatchAndNoGapBelowIt) {
  const auto claim = cli::make_claim(with_formula("counter", "popcount(n-1) + (n >= 777777)"));
  const Coverage done = sweep_inputs(claim, Inputs::range(counter::kDomain),
                                     {.threads = 4, .listed = 1, .fail_fast = true});
  EXPECT_THAT(failing_n(done), ElementsAre(777777));
  EXPECT_TRUE(done.covered().contains(RangeSet({1, 777777})));
}

// Both sides agree with each other, and are wrong: only the replay of a sample can see it.
class SilentlyWrongClaim final : public Claim {
 public:
  SilentlyWrongClaim() : Claim({.domain = {0, kMaxU64}}) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override {
    return serial_checker([](u64 n, Findings& /*findings*/, const StopToken& /*stop*/) {
      return n < 4096 ? n : n ^ 1U << 30U;
    });
  }

  [[nodiscard]] std::unique_ptr<Checker> auditor() const override {
    return serial_checker(
        [](u64 n, Findings& /*findings*/, const StopToken& /*stop*/) { return n; });
  }
};

TEST(Driver, RecordsNothingOfABlockWhoseSampleDisagrees) {
  Driver driver(std::make_shared<SilentlyWrongClaim>(),
                std::make_shared<Inputs>(Inputs::range({0, 99'999})), {});
  driver.feed(RangeSet({0, 99'999}));
  driver.close();
  ASSERT_TRUE(driver.wait(Seconds(60)));
  EXPECT_THROW(std::rethrow_exception(driver.error()), RunError);
  EXPECT_EQ(driver.harvest().covered(), RangeSet({0, 4095}));
}

}  // namespace
}  // namespace everyn::test
