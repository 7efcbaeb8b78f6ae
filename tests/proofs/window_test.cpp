#include "proofs/window.hpp"
#include "support/support.hpp"

namespace everyn::test {
namespace {

TEST(WindowProof, AgreesWithTheSweepAnywhere) {
  EXPECT_TRUE(rc::check([] {
    const Parameters parameters{
        {"moves", fmt::format("{},{},{}", any_in(1, 9), any_in(1, 20), any_in(1, 40))},
        {"pass", std::to_string(any_in(0, 1))}};
    const ClaimRequest request{"reverse-mex", parameters};
    const Range range = any_range(5000);
    RC_ASSERT(same_failures(cli::make_provable_claim(request).prove({range}), sweep(request, range),
                            range));
  }));
}

TEST(WindowProof, ReverseMexWithThePassFailsAtExactlyFourHeaps) {
  for (const u64 k : {3U, 4U, 25U}) {
    const auto failures = [k](const char* pass) {
      const ClaimRequest request{
          "reverse-mex", {{"moves", fmt::format("2,{},{}", 4 * k, 4 * k + 2)}, {"pass", pass}}};
      return failing_n(cli::make_provable_claim(request).prove({{0, kMaxU64}}).smallest);
    };
    EXPECT_THAT(failures("0"), ElementsAre());
    EXPECT_THAT(failures("1"), ElementsAre(4 * k + 2, 4 * k + 6, 8 * k + 6, 12 * k + 8));
  }
}

TEST(WindowProof, DoesNotTakeTheGamesWordForItsCycle) {
  const auto prove = [](games::Cycle cycle, u64 wrong_from) {
    const auto checker = serial_checker([=](u64 n, Findings& findings, const StopToken& /*stop*/) {
      if (n >= wrong_from) findings.wrong(n, 0, 1);
      return n % 6;
    });
    return proofs::prove_by_window(*checker, cycle, {{0, 99}}, [](u64 n) { return Mismatch{n}; });
  };
  EXPECT_EQ(prove({4, 6}, 2).failing, 98);
  EXPECT_THROW(prove({4, 5}, 2), AuditFailure);
  EXPECT_THROW(prove({4, 6}, 1000), AuditFailure);
}

}  // namespace
}  // namespace everyn::test
