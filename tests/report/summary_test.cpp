#include "html/domain_map.hpp"
#include "report/sweep_summary.hpp"
#include "support/made_up_work.hpp"
#include "support/properties.hpp"
#include "text/duration.hpp"

namespace everyn::test {
namespace {

TEST(Summary, OneThatNobodyFilledInDoesNotHold) {
  EXPECT_EQ(Summary().verdict(), Verdict::incomplete);
  for (const Evidence& blank :
       std::vector<Evidence>{std::monostate(), SweepEvidence(), ProofEvidence(), CheckEvidence()}) {
    EXPECT_EQ(Summary{.evidence = blank}.verdict(), Verdict::incomplete);
    const Summary unplayed{.extent = {Range{1, 10}}, .evidence = blank};
    EXPECT_EQ(unplayed.verdict(), Verdict::incomplete);
  }
}

TEST(Summary, AProofHoldsOnlyIfEveryStatementDoes) {
  const auto verdict_with = [](Verdict second) {
    const ProofEvidence proof{{{"first", Verdict::holds}, {"second", second}}};
    return Summary{.extent = {Range{1, 10}, {}, 10}, .evidence = proof}.verdict();
  };
  EXPECT_EQ(verdict_with(Verdict::holds), Verdict::holds);
  EXPECT_EQ(verdict_with(Verdict::fails), Verdict::incomplete);
}

TEST(History, TimeLeftIsByTheClockAndASlowHostIsMarked) {
  constexpr Range kJob{0, 3999};
  std::vector<Ledger> shards;
  for (u64 i = 0; i < 3; ++i) {
    Ledger& shard = shards.emplace_back(
        made_up_ledger(kJob, {1000 * i, 1000 * i + (i == 2 ? 49 : 99)}, std::to_string(i)));
    shard.shards = 4;
    shard.legs[0].shard = {i + 1, 4};
    shard.legs[0].stopped_by = "";
  }
  const auto history = [&] {
    return std::get<SweepEvidence>(summarise(join_all(shards), 0).evidence).history;
  };
  const History running = history();
  EXPECT_EQ(running.running_shards, RangeSet({1, 3}));
  EXPECT_DOUBLE_EQ(running.running_per_second, 250);
  EXPECT_EQ(running.time_left, Seconds(19));  // the slow shard's, and not 3750 / 250
  EXPECT_TRUE(!running.hosts[0].slow && !running.hosts[1].slow && running.hosts[2].slow);

  shards[0].legs[0].ended = date_text(std::chrono::system_clock::now() - Seconds(600));
  EXPECT_EQ(history().running_shards, RangeSet({2, 3}));
}

TEST(DomainMap, NeverContradictsTheSummary) {
  EXPECT_TRUE(rc::check([] {
    const Range job = any_range(any_n());
    const u64 first = any_in(job.first, job.last);
    const Range part = any_in(0, 2) == 0 ? job : Range{first, any_in(first, job.last)};
    std::set<u64> wrong;
    for (u64 count = any_in(0, 1) * any_in(0, 60); count > 0; --count)
      wrong.insert(any_in(part.first, part.last));
    const Ledger ledger =
        join_all({made_up_ledger(job, part, "a", {.mismatches = {wrong.begin(), wrong.end()}})});
    Count checked = 0;
    for (const MapCell& cell : map_cells(ledger.job, Consensus(ledger.coverage))) {
      checked += cell.checked;
      const bool has_one =
          wrong.lower_bound(cell.values.first) != wrong.upper_bound(cell.values.last);
      RC_ASSERT(bool(has_one ? cell.fails || cell.may_fail : !cell.fails));
    }
    RC_ASSERT(bool(checked == summarise(ledger, 0).extent.checked));
  }));
}

}  // namespace
}  // namespace everyn::test
