// The entry points of the public header: verify() for a test, and main() for a program.
#include <cmath>

#include "guard/float_modes.hpp"
#include "ledger/history.hpp"
#include "library/sample_run.hpp"
#include "library/user_program.hpp"
#include "os/exit.hpp"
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
  if (!result.given_up.empty()) result.remarks.push_back("Stopped by " + result.given_up + ".");
  ledger.remarks.insert(result.remarks.begin(), result.remarks.end());
  ledger.legs = {leg};
  return ledger;
}

std::optional<std::string> bound_as_typed(std::optional<detail::Number> bound) {
  if (!bound) return std::nullopt;
  const long double value = bound->value;
  if (value == std::floor(value) && std::abs(value) < 0x1p64L)
    return fmt::format("{}{}", std::signbit(value) ? "-" : "", static_cast<u64>(std::abs(value)));
  return fmt::to_string(static_cast<double>(value));
}

// A caller has no option with which a slow function could ask for more time.
constexpr Seconds kNoHangLimit = Seconds::max();

Summary swept_by(const NamedClaim& named, const Options& options) {
  const auto claim = named.make({.hang_limit = kNoHangLimit});
  const ClaimInfo& info = claim->info();
  const Range range =
      Bounds{bound_as_typed(options.from), bound_as_typed(options.to)}.resolve(info, info.domain);
  return summarise(sweep_in_memory(claim, range, options), options.max_listed);
}

Summary searched_by(const NamedClaim& named, const Options& options) {
  SweepOptions search;
  search.claim.hang_limit = kNoHangLimit;
  search.bounds = {bound_as_typed(options.from), bound_as_typed(options.to)};
  search.inputs = InputKind::search;
  search.samples = options.search;
  search.threads = options.threads != 0 ? options.threads : usable_threads();
  search.max_listed = options.max_listed;
  search.fail_fast = options.fail_fast;
  search.quiet = true;
  return run_sample(named.make_pair({}), search);
}

int run_checks(int argc, const char* const* argv, std::span<const Check> checks) {
  std::vector<NamedClaim> claims;
  for (const Check& check : checks) claims.push_back(user_claim(check));
  const ModesInForce own_modes(FloatModes::standard());
  RemoteWorkers none;
  return run_guarded([&] {
    continue_under_supervisor();
    return parse_and_run(user_program(argv[0], std::move(claims), none), {argv + 1, argv + argc});
  });
}

}  // namespace

Result verify(const Check& check, const Options& options) {
  if (options.threads > max_threads() || options.max_listed > kMaxListed) {
    throw BadInput("verify takes at most {} threads and lists at most {} mismatches", max_threads(),
                   kMaxListed);
  }
  const NamedClaim named = user_claim(check);
  const ModesInForce own_modes(FloatModes::standard());
  const ExitWatch exit_watch;
  const Summary summary =
      options.search > 0 ? searched_by(named, options) : swept_by(named, options);
  const ClaimInfo& info = summary.job.claim;

  const auto narrowed = [](Count count) {
    return static_cast<u64>(std::min<Count>(count, kMaxU64));
  };
  Result result;
  result.holds = summary.verdict() == Verdict::holds;
  result.checked = narrowed(summary.extent.checked);
  result.mismatches = narrowed(summary.failures.count);
  result.report = text_report(summary, false);
  for (const Peak& peak : summary.worst)
    result.worst.push_back({peak.value, joined(argument_texts(peak.input, info), ", ")});
  if (!result.worst.empty()) result.max_error = result.worst.front().value;
  const auto text = [](std::optional<u64> bits, ValueFormat format) {
    return bits ? value_text(*bits, format) : "";
  };
  for (const Mismatch& m : summary.failures.smallest) {
    result.first_mismatches.push_back(
        {info.axes.size() == 1 ? info.axes.front().bits_at(m.n) : m.n,
         text(m.expected, info.value_format),
         text(m.actual, info.actual_format.value_or(info.value_format)),
         m.kind == MismatchKind::wrong ? "" : m.detail});
  }
  return result;
}

int main(int argc, const char* const* argv, const Check& check) {
  return run_checks(argc, argv, {&check, 1});
}

int main(int argc, const char* const* argv, const std::vector<Check>& checks) {
  return run_checks(argc, argv, checks);
}

}  // namespace everyn
