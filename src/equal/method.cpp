#include "equal/method.hpp"

#include "base/stop.hpp"
#include "code_proofs/findings.hpp"
#include "equal/proof.hpp"
#include "library/sample_run.hpp"
#include "library/suite.hpp"
#include "os/console.hpp"

namespace everyn::equal {
namespace {

// A sweep of this many takes minutes, so a larger one must be asked for.
constexpr Count kLargestUnaskedSweep = Count{1} << 36U;
constexpr Seconds kUnaskedProofTime{60};

// A sweep cannot stand in for a proof that found undefined behaviour, as it would not see that.
bool has_failures_to_count(const Summary& summary) {
  if (summary.verdict() != Verdict::fails) return false;
  const auto* const proof = std::get_if<CodeEvidence>(&summary.evidence);
  return proof == nullptr || (!proof->counts_are_exact &&
                              std::ranges::none_of(proof->causes, [](const FailureCause& cause) {
                                return cause.first.kind == MismatchKind::undefined;
                              }));
}

Summary by_running(const BuiltPair& built, const SweepOptions& options, const Deadline& deadline) {
  RemoteWorkers none;
  Summary summary =
      run_as_asked(std::bind_front(&BuiltPair::completed_for, &built), options, none, deadline);
  if (std::holds_alternative<SweepEvidence>(summary.evidence)) {
    summary.notes.emplace_back(
        "This is a sweep. It notices undefined behaviour only by a crash, a wrong result or a "
        "sanitizer's report.");
  }
  return summary;
}

Summary by_proof(const FunctionPair& pair, const BuiltPair& built, const SweepOptions& options,
                 const Comparison& how) {
  const bool is_asked = how.method == Method::proof;
  if (const auto missing = code_proofs::missing_for_proofs(); missing && is_asked)
    throw BadInput("{}", *missing);
  Summary summary = code_proofs::open_summary(pair.info, domain_of(pair.axes));
  try {
    // Unless it was asked for, it leaves time for the method after it.
    const Seconds left = how.deadline.left();
    const Seconds limit =
        is_asked && options.time_limit ? left : std::min(kUnaskedProofTime, left / 2);
    prove_pair(pair, built.code, how.scratch, {limit, is_asked, how.smt_file},
               {.listed = options.max_listed, .hang_limit = options.claim.hang_limit}, summary);
  } catch (const Abandoned&) {
    summary.notes.push_back(
        fmt::format("No proof: stopped by {}.", how.deadline.reached().value_or("a signal")));
  }
  if (is_asked && summary.verdict() == Verdict::incomplete && !summary.is_vacuous())
    summary.notes.emplace_back("Without --method proof, the functions are run instead.");
  return summary;
}

}  // namespace

Summary compare(const BuiltPair& built, const SweepOptions& options, const Comparison& how) {
  if (how.method == Method::sweep) return by_running(built, options, how.deadline);
  const Stopwatch watch;
  const FunctionPair pair =
      within_bounds(built.completed_for(options.claim.functions), options.bounds);
  const std::optional<Range> range = domain_of(pair.axes);
  Summary summary = by_proof(pair, built, options, how);
  const bool may_go_on = how.method == Method::automatic && !how.deadline.reached();
  const bool is_open = summary.verdict() == Verdict::incomplete && !summary.is_vacuous();
  const bool uncounted = has_failures_to_count(summary);
  if (may_go_on && (is_open || uncounted) && range && range->size() <= kLargestUnaskedSweep) {
    if (!options.quiet) std::ranges::for_each(summary.notes, inform);
    // A sweep counts the failures. What was seen before stands if it finds none.
    if (Summary swept = by_running(built, options, how.deadline);
        !uncounted || swept.verdict() == Verdict::fails)
      return swept;
  } else if (may_go_on && is_open) {
    const Words notes = summary.notes;
    summary = run_unasked_sample(pair, options);
    summary.notes = notes + summary.notes;
    summary.notes.emplace_back(
        range ? "The inputs are too many to sweep unasked, so this is a sample. --range narrows "
                "them, and --method sweep takes any number."
              : "The inputs are too many for a sweep, so this is a sample.");
  }
  if (how.only_file) summary.job.claim.candidate = {CandidateKind::code, *how.only_file};
  summary.seconds = watch.elapsed();
  return summary;
}

}  // namespace everyn::equal
