#include "run/estimate.hpp"

#include "ledger/json.hpp"
#include "text/text.hpp"
#include "report/text_report.hpp"
#include "os/console.hpp"

namespace everyn {
namespace {

constexpr Seconds kMeasureFor{1};

struct Measurement {
  Count values = 0;
  Count mismatches = 0;
  Seconds seconds{};
};

Measurement measure(const Plan& plan, const Deadline& deadline) {
  if (plan.to_do.empty()) return {};
  plan.work.claim->self_check();
  // The cost of an N may depend on its size, so a range is measured all over.
  const Range left{plan.to_do.ranges().front().first, plan.to_do.ranges().back().last};
  const Inputs& inputs = *plan.work.inputs;
  const Stopwatch watch;
  const Coverage done = sweep_inputs(
      plan.work.claim, inputs.spec().kind == InputKind::range ? Inputs::spread(left) : inputs,
      {.threads = plan.driver.threads, .listed = 0}, [&] {
        return watch.elapsed() > kMeasureFor + 4 * plan.work.claim->block_time() ||
               deadline.reached();
      });
  if (done.blocks().empty()) throw Abandoned();
  return {done.covered().count(), done.tally().mismatches, watch.elapsed()};
}

}  // namespace

ExitCode print_estimate(const Plan& plan, const Deadline& deadline, bool json) {
  const Measurement measured = measure(plan, deadline);
  const Count to_do = plan.to_do.count();
  const double rate =
      to_do == 0 ? 0 : static_cast<double>(measured.values) / measured.seconds.count();
  const Seconds needed(to_do == 0 ? 0 : static_cast<double>(to_do) / rate);
  const unsigned threads = plan.driver.threads;
  const double core_hours = needed.count() * threads / 3600;
  const Claim& claim = *plan.work.claim;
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
    add_origin(result, current_origin());
    print(json_document(result));
  } else {
    print(fmt::format(
        "{}: an estimate, not a verdict\n\n{}", claim_title(claim.info()),
        aligned_text({{"to check", counted(to_do, "value")},
                      {"measured", fmt::format("{} N/s for {}, kernel {}", rate_text(rate),
                                               duration_text(measured.seconds), claim.kernel())},
                      {"time", fmt::format("about {} on {}", duration_text(needed),
                                           counted(threads, "thread"))},
                      {"cost", fmt::format("about {} core-hours", rounded_text(core_hours))}})));
  }
  if (measured.mismatches == 0) return ExitCode::holds;
  warn(fmt::format("the measurement met {}; run without --estimate to list them",
                   counted(measured.mismatches, "mismatch")));
  return ExitCode::fails;
}

}  // namespace everyn
