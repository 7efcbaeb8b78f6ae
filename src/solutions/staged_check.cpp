#include "solutions/staged_check.hpp"

#include "counter/rules.hpp"
#include "counter/transcript.hpp"
#include "inputs/edges.hpp"
#include "os/signals.hpp"
#include "solutions/hints.hpp"
#include "sweep/driver.hpp"

namespace everyn::solutions {
namespace {

// When a stage's time is up it starts no more batches. Those in hand may finish, because a fault
// takes many runs to pin down and must not be lost to the clock.
constexpr Seconds kOvertime{60};

struct StagePlan {
  const char* name;
  double ends_at;  // as a share of the time limit
  Inputs inputs;
};

std::vector<StagePlan> stage_plans() {
  using counter::kDomain;
  const std::vector<u64> core = core_edge_values(kDomain);
  std::vector<u64> others;
  std::ranges::set_difference(edge_values(kDomain), core, std::back_inserter(others));
  return {{"core edges", 1, Inputs::edges(kDomain, core)},
          {"other edges", 0.6, Inputs::edges(kDomain, others)},
          {"random values", 0.85, Inputs::random(kDomain, Count{1} << 26U, 1)},
          {"range from 1", 1, Inputs::range({1, u64{1} << 32U})}};
}

class StagedCheck {
 public:
  StagedCheck(std::shared_ptr<const Claim> claim, unsigned threads)
      : claim_(std::move(claim)), threads_(threads) {}

  Summary run(Seconds limit) {
    std::vector<StagePlan> plans = stage_plans();
    const InputSpec core = plans.front().inputs.spec();
    summary_.job = Job{claim_->info(), core};
    summary_.extent = {core.indices, RangeSet(core.indices)};
    summary_.origin = current_origin();
    watch_ = {};
    for (StagePlan& plan : plans) {
      check_.stages.push_back({plan.name, plan.inputs.spec().indices.size()});
      const Seconds ends_at = limit * plan.ends_at;
      const bool goes_on =
          summary_.verdict() == Verdict::holds && !stop_signal() && watch_.elapsed() < ends_at;
      if (check_.stages.size() == 1 || goes_on) run_stage(std::move(plan.inputs), ends_at);
      summary_.evidence = check_;
    }
    summary_.seconds = watch_.elapsed();
    check_.played.kernel = claim_->kernel();
    check_.played.per_second =
        static_cast<double>(summary_.extent.checked) / summary_.seconds.count();
    // Only the time limit may end a check that passes.
    check_.in_doubt |= stop_signal().has_value();
    summary_.evidence = check_;
    explain();
    summary_.evidence = std::move(check_);
    return std::move(summary_);
  }

 private:
  void run_stage(Inputs inputs, Seconds ends_at) {
    const InputSpec spec = inputs.spec();
    Driver driver(claim_, std::make_shared<Inputs>(std::move(inputs)),
                  {.threads = threads_, .fail_fast = true});
    driver.feed({spec.indices});
    driver.close();
    const SweepResult result = run_to_end(driver, spec.indices.size(), [&] {
      if (watch_.elapsed() > ends_at) driver.drain();
      return stop_signal() || watch_.elapsed() > ends_at + kOvertime;
    });
    try {
      result.rethrow_error();
    } catch (const RunError& error) {
      summary_.error = error.what();
    }

    const Consensus consensus(result.finished);
    const Tally tally = consensus.tally();
    const Count checked = consensus.covered().count();
    if (check_.stages.size() == 1)
      summary_.extent.gaps = RangeSet(spec.indices).without(consensus.covered());
    summary_.extent.checked += checked;
    summary_.failures = {
        tally.mismatches, consensus.mismatches(),
        failing_regions(consensus, spec, spec.indices, tile_level(spec.indices.size(), checked))};
    std::ranges::copy(result.remarks, std::back_inserter(summary_.notes));
    check_.stages.back().checked = checked;
    check_.stages.back().mismatches = tally.mismatches;
    check_.played.tally += tally;
    check_.played.threads = driver.threads();
    check_.in_doubt = result.left_in_doubt;
  }

  void explain() {
    std::vector<std::string>& notes = summary_.notes;
    if (const auto signal = stop_signal()) notes.push_back(fmt::format("Stopped by {}.", *signal));
    if (summary_.verdict() == Verdict::incomplete && !stop_signal()) {
      notes.emplace_back(check_.in_doubt
                             ? "A possible fault was still being looked into; raise --time-limit."
                             : "The core edges did not finish; raise --time-limit.");
    }
    if (summary_.failures.smallest.empty()) {
      notes.emplace_back(
          "This is a sample: no other N was tried. `everyn sweep --code` or `--program` covers "
          "whole ranges.");
      return;
    }
    const Mismatch& first = summary_.failures.smallest.front();
    check_.transcript = counter::transcript(first.n);
    if (auto hint = hint_for(first, check_.stages.front().mismatches > 0))
      check_.hints.push_back(std::move(*hint));
  }

  std::shared_ptr<const Claim> claim_;
  unsigned threads_;
  Stopwatch watch_;
  Summary summary_;
  CheckEvidence check_;
};

}  // namespace

Summary check_in_stages(const std::shared_ptr<const Claim>& claim, unsigned threads,
                        Seconds limit) {
  claim->self_check();
  return StagedCheck(claim, threads).run(limit);
}

}  // namespace everyn::solutions
