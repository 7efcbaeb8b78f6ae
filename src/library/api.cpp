// The two entry points of the public header: verify() for a test, and main() for a program.
#include "ledger/history.hpp"
#include "library/user_claim.hpp"
#include "os/resources.hpp"
#include "report/sweep_summary.hpp"
#include "report/text_report.hpp"
#include "report/values.hpp"
#include "run/program.hpp"

namespace everyn {
namespace {

// The driver is joined before this returns or throws, so the user's functions are never called
// afterwards.
Ledger sweep_in_memory(const std::shared_ptr<const Claim>& claim, Range range,
                       const Options& options) {
  const auto inputs = std::make_shared<Inputs>(Inputs::range(range));
  const Stopwatch watch;
  Driver driver(claim, inputs,
                {.threads = options.threads != 0 ? options.threads : usable_threads(),
                 .listed = options.max_listed,
                 .fail_fast = options.fail_fast});
  driver.feed({range});
  driver.close();
  Leg leg = start_leg(claim->kernel(), driver.threads());
  Ledger ledger{.job = Job{claim->info(), inputs->spec()}};
  SweepResult result = run_to_end(driver, range.size());
  result.rethrow_error();
  ledger.coverage = std::move(result.finished);
  leg.seconds = watch.elapsed();
  leg.checked = ledger.coverage.covered().count();
  leg.stopped_by = "finished";
  ledger.legs = {leg};
  return ledger;
}

}  // namespace

Result verify(const Check& check, const Options& options) {
  if (options.threads > max_threads() || options.max_listed > kMaxListed) {
    throw BadInput("verify takes at most {} threads and lists at most {} mismatches", max_threads(),
                   kMaxListed);
  }
  const auto claim = make_user_claim(check);
  const ClaimInfo& info = claim->info();
  const Range range = Bounds{options.from, options.to, std::nullopt}.resolve(info, info.domain);
  const Summary summary = summarise(sweep_in_memory(claim, range, options), options.max_listed);

  const auto narrowed = [](Count count) {
    return static_cast<u64>(std::min<Count>(count, kMaxU64));
  };
  Result result;
  result.holds = summary.verdict() == Verdict::holds;
  result.checked = narrowed(summary.extent.checked);
  result.mismatches = narrowed(summary.failures.count);
  result.report = text_report(summary, false);
  const auto text = [&](std::optional<u64> bits) {
    return bits ? value_text(*bits, info.value_format) : "";
  };
  for (const Mismatch& m : summary.failures.smallest)
    result.first_mismatches.push_back({m.n, text(m.expected), text(m.actual), m.detail});
  return result;
}

int main(int argc, const char* const* argv, const Check& check) {
  RemoteWorkers none;
  return run_program(user_program(argv[0], check, none), {argv + 1, argv + argc});
}

}  // namespace everyn
