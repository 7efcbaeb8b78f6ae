#include <gtest/gtest.h>

#include "coverage/consensus.hpp"
#include "run/leg_recorder.hpp"
#include "support/made_up_work.hpp"

namespace everyn::test {
namespace {

// The lease is a small part of one tile, as it is on a real cluster.
constexpr Range kLateJob{0, low_mask(31)};
constexpr Range kLostLease{4096, 8191};

class UnplayedClaim final : public Claim {
 public:
  UnplayedClaim() : Claim(made_up_job(kLateJob).claim) {}
  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& /*inputs*/) const override {
    return nullptr;
  }
};

// Host b falls silent, host a finishes the job, and then b's lease comes in after all.
Ledger with_late_results(const Spoiling& spoiling) {
  const Plan plan{.work = {std::make_shared<UnplayedClaim>(), nullptr},
                  .ledger = {made_up_job(kLateJob)},
                  .to_do = {kLateJob},
                  .driver = {}};
  LegRecorder leg(plan);
  const auto record = [&](const std::string& host, Range part, const Spoiling& errors = {}) {
    leg.record(host, {made_up_ledger(kLateJob, part, host, errors).coverage});
    return leg.ledger();
  };
  record("b", {0, kLostLease.first - 1});
  leg.expect_repeats(RangeSet(kLostLease));
  record("a", kLostLease);
  record("a", {kLostLease.last + 1, kLateJob.last});
  record("b", {kLostLease.first, 5000}, spoiling);
  return record("b", {5001, kLostLease.last}, spoiling);
}

TEST(LateResults, ThatAgreeLeaveTheJobWhole) {
  const Ledger ledger = with_late_results({});
  const Consensus consensus(ledger.coverage);
  EXPECT_TRUE(consensus.disputes().empty());
  EXPECT_EQ(consensus.covered(), RangeSet(kLateJob));
  EXPECT_EQ(ledger.legs.back().checked, kLateJob.size());
}

TEST(LateResults, AreComparedWithWorkThatIsAlreadyPartOfATile) {
  const Ledger ledger = with_late_results({.wrong_sums = RangeSet({4100, 4100})});
  const Consensus consensus(ledger.coverage);
  ASSERT_EQ(consensus.disputes().size(), 1);
  EXPECT_EQ(consensus.disputes().front().indices, kLostLease);
  EXPECT_EQ(consensus.disputes().front().hosts.names(), (std::vector<std::string>{"a", "b"}));
  EXPECT_FALSE(consensus.covered().contains(4100));
}

}  // namespace
}  // namespace everyn::test
