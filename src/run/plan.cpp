#include "run/plan.hpp"

#include "text/names.hpp"
#include "ledger/file.hpp"
#include "os/console.hpp"

namespace everyn {
namespace {

constexpr Count kDefaultRangeSize = Count{1} << 32U;

ClaimRequest request_from(const ClaimInfo& held, const ClaimRequest& typed) {
  ClaimRequest request{held.name, held.parameters, typed.candidate, typed.kernel};
  if (typed.candidate.kind != CandidateKind::built_in) return request;
  // A ledger may come from anyone, so it must never choose what runs.
  if (held.candidate.kind == CandidateKind::code || held.candidate.kind == CandidateKind::program) {
    throw BadInput(
        "the ledger checks {}, and everyn runs nothing that it reads from a ledger; type --{} "
        "again to resume",
        candidate_title(held.candidate), name_of(held.candidate.kind));
  }
  request.candidate = held.candidate;
  return request;
}

Inputs make_inputs(InputKind kind, Range range, Count samples, u64 seed) {
  switch (kind) {
    case InputKind::spread: return Inputs::spread(range);
    case InputKind::edges: return Inputs::edges(range);
    case InputKind::random: return Inputs::random(range, samples, seed);
    case InputKind::range: break;
  }
  return Inputs::range(range);
}

Range range_for(const SweepOptions& options, const ClaimInfo& claim, const Job* held) {
  // An end that is left out stays the ledger's, or `--to` alone would grow a job down to 1.
  if (held != nullptr && claim.domain.contains(held->inputs.range) &&
      options.inputs == held->inputs.kind &&
      options.bounds.from.value_or(0) <= held->inputs.range.last) {
    return options.bounds.resolve(claim, held->inputs.range);
  }
  const bool whole = options.inputs != InputKind::range || claim.scope_rule == ScopeRule::whole_domain;
  return options.bounds.resolve(claim, claim.domain,
                                whole ? claim.domain.size() : kDefaultRangeSize);
}

void require_same_or_grown(Job held, const Job& asked, const Path& path) {
  if (held.inputs.kind == InputKind::range && asked.inputs.kind == InputKind::range &&
      asked.inputs.range.contains(held.inputs.range)) {
    held.inputs = asked.inputs;
  }
  if (const auto found = difference(held, asked)) {
    throw BadInput(
        "ledger {} holds another job: it has {}. Repeat its options (a plain range may only grow), "
        "or name a new file",
        quote(path.string()), *found);
  }
}

// Work shared out by --gaps-of has spans of its own, so its shards are not those of the job.
void assign_part(Ledger& ledger, const SweepOptions& options, bool grown) {
  const bool resumes_part =
      ledger.part && !grown &&
      (options.shard ? *options.shard == ledger.part->shard : !options.describes_job);
  if (resumes_part) return;
  ledger.part.reset();
  if (!options.shard) return;
  const RangeSet work = options.gaps_of ? ledger.gaps() : RangeSet(ledger.job.inputs.indices);
  ledger.part = {*options.shard, options.shard->share_of(work)};
  ledger.shards = options.gaps_of ? 0 : options.shard->count;
}

}  // namespace

Work plan_work(const SweepOptions& options, const ClaimFactory& make_claim, const Job* held) {
  if (held != nullptr && !options.describes_job) {
    const InputSpec& spec = held->inputs;
    return {make_claim(request_from(held->claim, options.claim)),
            std::make_shared<Inputs>(
                make_inputs(spec.kind, spec.range, spec.indices.size(), spec.seed))};
  }
  auto claim = make_claim(options.claim);
  const Range range = range_for(options, claim->info(), held);
  return {std::move(claim), std::make_shared<Inputs>(
                                make_inputs(options.inputs, range, options.samples, options.seed))};
}

Plan plan_sweep(const SweepOptions& options, const ClaimFactory& make_claim,
                std::optional<Ledger> stored) {
  Path source = options.ledger.value_or("");
  if (options.gaps_of) {
    Ledger base = read_ledger(*options.gaps_of, warn);
    base.part.reset();
    if (stored) {
      require_same_or_grown(base.job, stored->job, *options.gaps_of);
    } else {
      stored = std::move(base);
      source = *options.gaps_of;
    }
  }
  const Work work = plan_work(options, make_claim, stored ? &stored->job : nullptr);
  if (stored) require_same_or_grown(stored->job, work.job(), source);

  Ledger ledger = stored ? std::move(*stored) : Ledger{.job = work.job()};
  const bool grown = ledger.job.inputs != work.inputs->spec();
  ledger.job = work.job();
  assign_part(ledger, options, grown);

  const std::size_t listed =
      std::max({options.max_listed, kDefaultListed, ledger.coverage.mismatches().capacity()});
  Coverage coverage(listed);
  coverage.add(ledger.coverage);
  ledger.coverage = std::move(coverage);

  RangeSet to_do = ledger.gaps();
  if (ledger.part)
    to_do = ledger.part->indices ? to_do.within(RangeSet(*ledger.part->indices)) : RangeSet();
  return {work, std::move(ledger), std::move(to_do), {options.threads, listed, options.fail_fast}};
}

}  // namespace everyn
