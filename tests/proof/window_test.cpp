#include "proof/provers.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(WindowProof, AgreesWithTheSweepAnywhere) {
  EXPECT_TRUE(rc::check([] {
    const Parameters parameters{
        {"moves", fmt::format("{},{},{}", any_in(1, 9), any_in(1, 20), any_in(1, 40))},
        {"pass", std::to_string(any_in(0, 1))}};
    const ClaimRequest request{"reverse-mex", parameters};
    const Range range = any_range(2000);
    const proof::Result proved = proof::prove(*cli::make_claim(request), {range});
    const Coverage swept = sweep(request, range);
    RC_ASSERT(bool(proved.failing == swept.tally().mismatches &&
                   proved.smallest == swept.mismatches().items()));
  }));
}

TEST(WindowProof, ReverseMexWithThePassFailsAtExactlyFourHeaps) {
  for (const u64 k : {3U, 4U, 25U}) {
    const auto failures = [k](const char* pass) {
      const ClaimRequest request{
          "reverse-mex", {{"moves", fmt::format("2,{},{}", 4 * k, 4 * k + 2)}, {"pass", pass}}};
      return failing_n(proof::prove(*cli::make_claim(request), {{0, kMaxU64}}).smallest);
    };
    EXPECT_THAT(failures("0"), ElementsAre());
    EXPECT_THAT(failures("1"), ElementsAre(4 * k + 2, 4 * k + 6, 8 * k + 6, 12 * k + 8));
  }
}

}  // namespace
}  // namespace everyn::test
