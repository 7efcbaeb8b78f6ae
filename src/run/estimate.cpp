#include "run/estimate.hpp"

#include "os/console.hpp"
#include "os/origin.hpp"
#include "report/text_report.hpp"
#include "text/json.hpp"
#include "text/text.hpp"

namespace everyn {
namespace {

constexpr Seconds kMeasureFor{1.2};

// A solution that is slow to start has finished little or nothing by then.
constexpr Seconds kWaitForWorkInHand{60};

struct Measurement {
  Count values = 0;
  Count mismatches = 0;
  Seconds seconds{};
};

Measurement measure(const Plan& plan, const Deadline& deadline) {
  if (plan.to_do.empty()) return {};
  plan.work.claim->self_check();
  // The cost of an N may depend on its size, so a range is measured all over.
  const RangeSet left = RangeSet::of(plan.to_do);
  const auto inputs = plan.work.inputs->spec().kind == InputKind::range
                          ? std::make_shared<Inputs>(Inputs::spread(
                                {left.ranges().front().first, left.ranges().back().last}))
                          : plan.work.inputs;
  const Range indices = inputs->spec().indices;
  const Stopwatch watch;
  Driver driver(plan.work.claim, inputs, {.threads = plan.driver.threads, .listed = 0});
  driver.feed({indices});
  driver.close();
  const SweepResult result = run_to_end(driver, indices.size(), [&] {
    if (watch.elapsed() > kMeasureFor) driver.drain();
    return watch.elapsed() > kWaitForWorkInHand || deadline.reached();
  });
  result.rethrow_error();
  const Coverage& done = result.finished;
  if (done.tiles().empty()) throw Abandoned();
  return {done.covered().count(), done.sum().mismatches, watch.elapsed()};
}

}  // namespace

ExitCode print_estimate(const Plan& plan, const Deadline& deadline, bool json) {
  const Measurement measured = measure(plan, deadline);
  const Count to_do = plan.size();
  const double rate =
      to_do == 0 ? 0 : static_cast<double>(measured.values) / measured.seconds.count();
  const Seconds needed(to_do == 0 ? 0 : static_cast<double>(to_do) / rate);
  const Claim& claim = *plan.work.claim;
  const unsigned threads = claim.threads_with(plan.driver.threads);
  const double core_hours = needed.count() * threads / 3600;
  const double gpu_hours = needed.count() * claim.devices() / 3600;
  if (json) {
    Json result{{"schema", kJsonSchema},
                {"claim", claim.info().name},
                {"method", "estimate"},
                {"values", decimal(to_do)},
                {"estimated_seconds", needed.count()},
                {"estimated_core_hours", core_hours},
                {"measured_values", decimal(measured.values)},
                {"mismatches", decimal(measured.mismatches)},
                {"per_second", rate},
                {"threads", threads},
                {"kernel", claim.kernel()}};
    if (claim.devices() > 0)
      result.update({{"devices", claim.devices()}, {"estimated_gpu_hours", gpu_hours}});
    add_origin(result, current_origin());
    print(json_document(result));
  } else {
    Words workers;
    if (claim.devices() > 0) workers.push_back(counted(claim.devices(), "device"));
    if (claim.uses_cpu()) workers.push_back(counted(plan.driver.threads, "thread"));
    print(fmt::format(
        "{}: an estimate, not a verdict\n\n{}", claim_title(claim.info()),
        aligned_text(
            {{"to check", counted(to_do, "value")},
             {"measured", fmt::format("{} N/s for {}, kernel {}", rate_text(rate),
                                      duration_text(measured.seconds), claim.kernel())},
             {"time",
              fmt::format("about {} on {}", duration_text(needed), joined(workers, " and "))},
             {"cost",
              fmt::format("about {}{} core-hours",
                          claim.devices() > 0 ? rounded_text(gpu_hours) + " GPU-hours and " : "",
                          rounded_text(core_hours))}})));
  }
  if (measured.mismatches == 0) return ExitCode::holds;
  warn(fmt::format("the measurement met {}; run without --estimate to list them",
                   counted(measured.mismatches, "mismatch")));
  return ExitCode::fails;
}

}  // namespace everyn
