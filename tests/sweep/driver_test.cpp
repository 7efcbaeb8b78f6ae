// These use no game, so that CI can build them alone under ThreadSanitizer.
#include "sweep/driver.hpp"

#include <oneapi/tbb/global_control.h>

#include <mutex>
#include <set>
#include <thread>

#include "support/properties.hpp"
#include "sweep/audited_claim.hpp"

namespace everyn::test {
namespace {

using CheckOne = std::function<u64(u64 n, Findings& findings, const StopToken& stop)>;

class ScriptedClaim final : public AuditedClaim {
 public:
  ScriptedClaim(CheckOne fast, CheckOne plain)
      : AuditedClaim({.domain = {0, kMaxU64}, .tolerance = Tolerance{}}),
        fast_(std::move(fast)),
        plain_(std::move(plain)) {}

  [[nodiscard]] std::unique_ptr<Checker> checker() const override { return serial_checker(fast_); }
  [[nodiscard]] std::unique_ptr<Checker> auditor() const override { return serial_checker(plain_); }

 private:
  CheckOne fast_;
  CheckOne plain_;
};

std::shared_ptr<const Claim> scripted(const CheckOne& fast, const CheckOne& plain = nullptr) {
  return std::make_shared<ScriptedClaim>(fast, plain ? plain : fast);
}

// Uses every kind of reduction.
CheckOne failing_where(const std::function<bool(u64)>& fails) {
  return [fails](u64 n, Findings& findings, const StopToken& /*stop*/) {
    if (fails(n)) findings.wrong(n, 0, 1);
    findings.tally.totals[0] += n % 7;
    findings.tally.offer_maximum({static_cast<double>(n % 1000), n});
    findings.tally.count_in_bucket(n % 2);
    return n % 7;
  };
}

std::unique_ptr<Driver> started(std::shared_ptr<const Claim> claim, Range range,
                                DriverOptions options = {}) {
  auto driver = std::make_unique<Driver>(std::move(claim),
                                         std::make_shared<Inputs>(Inputs::range(range)), options);
  driver->feed({range});
  driver->close();
  return driver;
}

TEST(Driver, TheTilesAreTheSameForAnySplitAndThreadCount) {
  EXPECT_TRUE(rc::check([] {
    const Range range = any_range(5000);
    const auto claim = scripted(failing_where([](u64 n) { return n % 101 == 5; }));
    const Coverage whole = sweep_inputs(claim, Inputs::range(range), {});

    Coverage pieces;
    for (u64 first = range.first;;) {
      const u64 last = any_in(0, 1) == 0 ? range.last : any_in(first, range.last);
      pieces.add(sweep_inputs(claim, Inputs::range({first, last}),
                              {.threads = static_cast<unsigned>(any_in(1, 5))}));
      if (last == range.last) break;
      first = last + 1;
    }
    pieces.merge({[&](Count covered) { return level_for_tiles(covered); }});
    RC_ASSERT(bool(whole.covered() == RangeSet(range) && same_tiles(pieces, whole)));
    RC_ASSERT(bool(listed(pieces) == listed(whole)));
  }));
}

TEST(Driver, CountsEveryMismatchAndKeepsEachReduction) {
  const Coverage done = sweep_inputs(scripted(failing_where([](u64 /*n*/) { return true; })),
                                     Inputs::spread({5, 300'004}), {.threads = 3, .listed = 3});
  const Tally tally = done.sum();
  EXPECT_EQ(tally.mismatches, 300'000);
  EXPECT_THAT(failing_n(done), ElementsAre(5, 6, 7));
  EXPECT_EQ(tally.worst.at(0), (Maximum{999, 999}));
  EXPECT_THAT(tally.histogram, ElementsAre(150'000, 150'000));
}

TEST(Driver, FailFastEndsWithTheFirstMismatchAndNoGapBelowIt) {
  const Coverage done =
      sweep_inputs(scripted(failing_where([](u64 n) { return n >= 77'777; })),
                   Inputs::range({1, kMaxU64}), {.threads = 4, .listed = 1, .fail_fast = true});
  EXPECT_THAT(failing_n(done), ElementsAre(77'777));
  EXPECT_TRUE(done.covered().contains(RangeSet({1, 77'777})));
}

// Both sides of the claim agree with each other, and are wrong: only the replay can see it.
TEST(Driver, RecordsNothingOfAnAssignmentWhoseSampleDisagrees) {
  const auto driver = started(
      scripted([](u64 n, auto& /*findings*/, auto& /*stop*/) { return n < 4096 ? n : n + 1; },
               [](u64 n, auto& /*findings*/, auto& /*stop*/) { return n; }),
      {0, 999'999});
  const SweepResult result = run_to_end(*driver, 1'000'000);
  EXPECT_THROW(result.rethrow_error(), AuditFailure);
  EXPECT_FALSE(result.finished.covered().overlaps({500'000, 999'999}));
}

TEST(Driver, TheAuditComparesValuesAndNotOnlyTheirSum) {
  const auto swapped = [](u64 n, auto& /*findings*/, auto& /*stop*/) {
    return n < 4096 ? n : n ^ 1U;
  };
  const auto driver =
      started(scripted(swapped, [](u64 n, auto& /*findings*/, auto& /*stop*/) { return n; }),
              {0, (1U << 20U) - 1});
  EXPECT_THAT([&] { run_to_end(*driver, 1U << 20U).rethrow_error(); },
              testing::ThrowsMessage<AuditFailure>(HasSubstr("disagrees at N = ")));
}

TEST(Driver, AMismatchInWorkThatIsGivenUpIsStillRecorded) {
  std::atomic<bool> waiting = false;
  const auto check = [&](u64 n, Findings& findings, const StopToken& stop) {
    if (n == 50'001) findings.wrong(n, 0, 1);
    if (n != 50'200) return n;
    for (;; std::this_thread::yield()) {
      waiting = true;
      stop.poll();
    }
  };
  // By then the mismatch lies in a finished tile, and with no room in the list, only there.
  for (const std::size_t listed : {kDefaultListed, std::size_t{0}}) {
    waiting = false;
    const auto driver = started(scripted(check), {0, 99'999}, {.listed = listed});
    const SweepResult result = run_to_end(*driver, 100'000, [&] { return waiting.load(); });
    EXPECT_TRUE(result.finished.sum().mismatches == 1) << listed;
    EXPECT_EQ(result.finished.sum().failing.smallest, 50'001) << listed;
  }
}

// A worker that finishes one index of each assignment, `shift` places from its last.
class OneAtATime final : public Claim {
 public:
  explicit OneAtATime(u64 shift) : Claim({.domain = {0, kMaxU64}}), shift_(shift) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Inputs& /*inputs*/) const override {
    struct Partial final : Worker {
      explicit Partial(u64 by) : shift(by) {}
      [[nodiscard]] WorkSize wanted() const override { return {8, 8}; }
      void work(const Assignment& assignment, WorkDone& done, const StopToken& /*stop*/) override {
        done.finished.add({assignment.indices.last + shift, 0}, {}, MismatchList(1));
      }
      u64 shift;
    };
    return std::make_unique<Partial>(shift_);
  }

 private:
  u64 shift_;
};

TEST(Driver, WhatAWorkerLeavesComesBackAndWhatItWasNotGivenIsRefused) {
  EXPECT_EQ(sweep_inputs(std::make_shared<OneAtATime>(0), Inputs::range({3, 300}), {.threads = 3})
                .covered(),
            RangeSet({3, 300}));
  EXPECT_THROW(sweep_inputs(std::make_shared<OneAtATime>(1), Inputs::range({3, 300}), {}),
               AuditFailure);
}

TEST(Driver, TakesWorkThatIsFedLate) {
  Driver driver(scripted(failing_where([](u64 /*n*/) { return false; })),
                std::make_shared<Inputs>(Inputs::range({0, 99'999})), {.threads = 3});
  RangeSet done;
  for (u64 first = 0; first < 100'000; first += 10'000) {
    driver.feed({{first, first + 9999}});
    while (!done.contains(RangeSet({0, first + 9999}))) {
      const RangeSet more = driver.harvest().finished.covered();
      ASSERT_TRUE(done.within(more).empty());
      done.add(more);
      ASSERT_FALSE(driver.wait(Seconds(0.001)));
    }
  }
  driver.close();
  EXPECT_TRUE(driver.wait(Seconds(60)));
}

TEST(Driver, ReportsTheThreadsThatTheCallersSettingAllows) {
  const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
  std::mutex mutex;
  std::set<std::thread::id> used;
  const auto check = [&](u64 n, auto& /*findings*/, auto& /*stop*/) {
    const std::scoped_lock lock(mutex);
    used.insert(std::this_thread::get_id());
    return n;
  };
  const auto driver = started(scripted(check), {0, 99'999}, {.threads = 2});
  run_to_end(*driver, 100'000).rethrow_error();
  EXPECT_EQ(driver->threads(), 1);
  EXPECT_EQ(used.size(), 1);
}

}  // namespace
}  // namespace everyn::test
