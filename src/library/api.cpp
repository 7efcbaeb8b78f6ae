#include "ledger/history.hpp"
#include "library/user_claim.hpp"
#include "report/text_report.hpp"
#include "os/resources.hpp"

namespace everyn {

Result verify(const Check& check, const Options& options) {
  if (options.threads > max_threads() || options.max_listed > kMaxListed) {
    throw BadInput("verify takes at most {} threads and lists at most {} mismatches", max_threads(),
                   kMaxListed);
  }
  const auto claim = make_user_claim(check);
  const ClaimInfo& info = claim->info();
  const Inputs inputs =
      Inputs::range(Bounds{options.from, options.to, std::nullopt}.resolve(info, info.domain));

  Leg leg = start_leg(claim->kernel(), options.threads != 0 ? options.threads : usable_threads());
  const Stopwatch watch;
  Ledger ledger{.job = Job{info, inputs.spec()},
                .coverage = sweep_inputs(claim, inputs,
                                         {leg.threads, options.max_listed, options.fail_fast})};
  leg.seconds = watch.elapsed();
  leg.checked = ledger.coverage.covered().count();
  ledger.legs = {leg};

  const Summary summary = summarise(ledger, options.max_listed);
  const auto narrowed = [](Count count) {
    return static_cast<u64>(std::min<Count>(count, kMaxU64));
  };
  Result result{summary.verdict() == Verdict::holds,
                narrowed(summary.checked),
                narrowed(summary.tally.mismatches),
                {},
                text_report(summary, false)};
  const auto text = [&](std::optional<u64> bits) {
    return bits ? value_text(*bits, info.value_format) : "";
  };
  for (const Mismatch& m : summary.mismatches)
    result.first_mismatches.push_back({m.n, text(m.expected), text(m.actual), m.detail});
  return result;
}

int main(int argc, const char* const* argv, const Check& check) {
  RemoteWorkers none;
  return run_program(user_program(argv[0], check, none), {argv + 1, argv + argc});
}

}  // namespace everyn
