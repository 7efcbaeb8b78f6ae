#include "run/plan.hpp"

#include "inputs/input_file.hpp"
#include "ledger/file.hpp"
#include "ledger/history.hpp"
#include "ledger/join.hpp"
#include "options/device_list.hpp"
#include "os/console.hpp"
#include "run/recheck.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

// Those whose work would count.
HostSet trusted_among(const HostSet& hosts, const Consensus& consensus) {
  HostSet trusted;
  for (const Host host : hosts) {
    if (!consensus.distrusted().contains(host)) trusted.add(host);
  }
  return trusted;
}

[[noreturn]] void refuse_distrusted(const HostSet& hosts) {
  if (hosts.size() > 1) {
    throw BadInput(
        "each of these {} machines has been outvoted or dropped in this job, so their work would "
        "not count; run the command on others",
        hosts.size());
  }
  throw BadInput(
      "this machine, {}, has been outvoted or dropped in this job, so its work would not count; "
      "run the command on another one",
      quote(hosts.begin()->name()));
}

ClaimRequest request_from(const ClaimInfo& held, const ClaimRequest& typed) {
  ClaimRequest request = typed;
  request.name = held.name;
  request.parameters = held.parameters;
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

Range range_for(const SweepOptions& options, const ClaimInfo& claim, const Job* held) {
  // An end that is left out stays the ledger's, or `--to` alone would grow a job down to 1.
  if (held != nullptr && claim.domain.contains(held->inputs.range) &&
      options.inputs == held->inputs.kind &&
      options.bounds.first(claim).value_or(0) <= held->inputs.range.last) {
    return options.bounds.resolve(claim, held->inputs.range);
  }
  return options.bounds.resolve(
      claim, claim.domain, options.inputs == InputKind::range ? claim.default_count : kWholeDomain);
}

void require_same_or_grown(Job held, const Job& asked, const Path& path) {
  if (held.inputs.kind == InputKind::range && asked.inputs.kind == InputKind::range &&
      asked.inputs.range.contains(held.inputs.range)) {
    held.inputs = asked.inputs;
  }
  if (const auto found = difference(held, asked)) {
    held.claim.code = asked.claim.code;
    if (!difference(held, asked)) {
      throw AnotherJob(
          "ledger {} holds {}. Name a new file, or vouch with --revision TEXT that the code "
          "computes the same",
          quote(path.string()), *found);
    }
    throw AnotherJob(
        "ledger {} holds another job: it has {}. Repeat its options (a plain range may only grow), "
        "or name a new file",
        quote(path.string()), *found);
  }
}

// A ledger that had no revision takes one that is typed, and says so for good.
void take_revision(Ledger& ledger, const std::string& revision) {
  ClaimInfo& claim = ledger.job.claim;
  if (!claim.revision.empty()) return;
  claim.revision = revision;
  claim.code.clear();
  if (ledger.coverage.tiles().empty()) return;
  ledger.remarks.insert(fmt::format(
      "Some results are from before --revision {} was given. That they are of the same code rests "
      "on that word alone.",
      shell_word(revision)));
}

// Brings a ledger to the job that was asked for. True if that made its range grow.
bool adopt(Ledger& ledger, const Work& work, const Path& path, std::size_t listed) {
  Job asked = work.job();
  if (work.revision) take_revision(ledger, *work.revision);
  if (ledger.coverage.tiles().empty()) ledger.job.claim.code = asked.claim.code;
  asked.claim = with_late_code_of(ledger.job.claim, asked.claim);
  require_same_or_grown(ledger.job, asked, path);
  const bool grown = ledger.job.inputs.range != asked.inputs.range;
  ledger.job = std::move(asked);
  ledger.coverage.widen_list(listed);
  return grown;
}

void require_revisable(const ClaimInfo& claim, const std::string& revision) {
  if (!claim.candidate.is_users_code())
    throw BadInput("--revision is for your own code; use it with --code or --program");
  if (!claim.revision.empty() && claim.revision != revision) {
    throw BadInput("--revision {}: the program gives this check the revision {}; leave it out",
                   quote(revision), quote(claim.revision));
  }
}

Inputs plan_inputs(const SweepOptions& options, const ClaimInfo& claim, const Job* held) {
  const Range range = range_for(options, claim, held);
  if (options.inputs_from) return read_input_file(*options.inputs_from, claim, range);
  return Inputs::of({claim,
                     {options.inputs,
                      range,
                      {0, static_cast<u64>(options.samples.value_or(kDefaultDraws) - 1)},
                      options.seed,
                      !claim.axes.empty()}});
}

// The ledger of --gaps-of has the larger range if the job has grown since the shard last ran.
const Job* held_job(const std::optional<Ledger>& stored, const std::optional<Ledger>& base) {
  if (base && (!stored || base->job.inputs.range.contains(stored->job.inputs.range)))
    return &base->job;
  return stored ? &stored->job : nullptr;
}

void drop_hosts(Ledger& ledger, const std::vector<std::string>& names, const HostSet& hosts) {
  std::vector<std::string> known;
  for (const HostWork& work : work_by_host(ledger.legs)) known.push_back(work.host);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0) {
      throw BadInput(
          "--redo-host {}: the ledger has no such host{}", quote(name),
          known.empty() ? "" : "; did you mean " + quote(nearest_name(name, known)) + "?");
    }
    if (hosts == HostSet(Host(name))) {
      throw BadInput("--redo-host {}: that is this machine; run the command on another one",
                     quote(name));
    }
    ledger.coverage.drop_host(Host(name));
  }
}

// What the command is to fill, before it is cut into shards.
RangeSet missing_from(const Ledger& ledger, const SweepOptions& options) {
  const RangeSet gaps =
      RangeSet(ledger.job.inputs.indices).without(Consensus(ledger.coverage).covered());
  return options.redo_hosts.empty() ? gaps : gaps.within(ever_run(ledger.legs));
}

// Takes in all that the ledger of --gaps-of knows, so that finished work is not repeated.
void take_in(Ledger& ledger, Ledger base) {
  const Ledger own{
      .job = ledger.job, .part = ledger.part, .shards = ledger.shards, .recheck = ledger.recheck};
  LedgerJoin join;
  join.add("", std::move(ledger));
  join.add("", std::move(base));
  ledger = join.finish();
  ledger.part = own.part;
  ledger.shards = own.shards;
  ledger.recheck = own.recheck;
}

// Work shared out by --gaps-of has spans of its own, so its shards are not those of the job.
void assign_part(Ledger& ledger, const SweepOptions& options, const std::optional<RangeSet>& gaps,
                 bool may_resume) {
  if (ledger.part && may_resume &&
      (options.shard ? *options.shard == ledger.part->shard : !options.describes_job)) {
    return;
  }
  ledger.part.reset();
  if (!options.shard) return;
  ledger.part = {*options.shard,
                 options.shard->share_of(gaps.value_or(RangeSet(ledger.job.inputs.indices)))};
  ledger.shards = gaps ? 0 : options.shard->count;
}

// A re-check that was stopped goes on, unless one of another share takes its place.
RangeSet rest_of_recheck(const Ledger& ledger, const SweepOptions& options) {
  const auto& stopped = ledger.recheck;
  return stopped && options.recheck.value_or(stopped->share) == stopped->share ? stopped->left
                                                                               : RangeSet();
}

std::vector<Range> choose_work(Ledger& ledger, const SweepOptions& options, const HostSet& hosts) {
  const auto part = ledger.own_indices();
  if (!part) return {};
  const Consensus consensus(ledger.coverage);
  const HostSet trusted = trusted_among(hosts, consensus);
  const HostSet workers = trusted.empty() ? hosts : trusted;
  const RangeSet rest = rest_of_recheck(ledger, options).within(RangeSet(consensus.widened(*part)));
  WorkList work;
  if (options.recheck && rest.empty()) {
    work = choose_recheck(ledger.coverage, consensus, *part, workers, *options.recheck);
  } else {
    work = disputes_to_run(consensus, *part, workers);
    if (!options.recheck) {
      work.add(missing_from(ledger, options)
                   .within(RangeSet(*part))
                   .without(consensus.in_open_dispute()));
    }
    work.add(rest);
  }
  if (options.recheck) ledger.recheck = PendingRecheck{*options.recheck, work.indices()};
  if (work.size() > 0 && trusted.empty()) refuse_distrusted(workers);

  std::vector<Range> to_do;
  const Cuts cuts = ledger.coverage.cuts();
  for (const Range range : work.ranges())
    std::ranges::copy(cuts.pieces_of(range), std::back_inserter(to_do));
  return to_do;
}

}  // namespace

Count Plan::size() const {
  Count size = 0;
  for (const Range range : to_do) size += range.size();
  return size;
}

Job Work::job() const {
  Job job{claim->info(), inputs->spec()};
  if (revision) {
    job.claim.revision = *revision;
    job.claim.code.clear();
  }
  return job;
}

Work plan_work(const SweepOptions& options, const ClaimFactory& make_claim, const Job* held) {
  if (options.inputs == InputKind::search)
    throw BadInput(
        "--inputs search looks for a function's largest error; see `everyn equal --help`");
  const bool is_held = held != nullptr && !options.describes_job;
  ClaimRequest request = is_held ? request_from(held->claim, options.claim) : options.claim;
  request.inputs = is_held ? held->inputs.kind : options.inputs;
  auto claim = make_claim(request);
  read_device_list(request.devices.value_or("cpu"))
      .require_kernel_for({claim->info(), {.kind = request.inputs}});
  if (options.revision) require_revisable(claim->info(), *options.revision);
  auto inputs = std::make_shared<Inputs>(is_held ? Inputs::of(*held)
                                                 : plan_inputs(options, claim->info(), held));
  return {std::move(claim), std::move(inputs), options.revision};
}

Plan plan_sweep(const SweepOptions& options, const ClaimFactory& make_claim, const HostSet& hosts,
                std::optional<Ledger> stored) {
  std::optional<Ledger> base;
  if (options.gaps_of) base = read_ledger(*options.gaps_of, warn);
  if (!stored && !base && (options.recheck || !options.redo_hosts.empty())) {
    throw BadInput("{} works on finished tiles; give --ledger the ledger of an earlier run",
                   options.recheck ? "--recheck" : "--redo-host");
  }
  const Work work = plan_work(options, make_claim, held_job(stored, base));
  const std::size_t listed = std::max(options.max_listed, kDefaultListed);

  const bool resumed = stored.has_value();
  Ledger ledger =
      resumed ? std::move(*stored) : Ledger{.job = work.job(), .coverage = Coverage(listed)};
  const bool newly_revised = options.revision && ledger.job.claim.revision.empty();
  bool may_resume = !adopt(ledger, work, options.ledger.value_or(""), listed);
  const HostSet distrusted_before = Consensus(ledger.coverage).distrusted();
  RangeSet own_work = ledger.coverage.covered();
  std::optional<RangeSet> gaps_to_share;
  if (base) {
    adopt(*base, work, options.gaps_of.value_or(""), listed);
    base->part.reset();
    drop_hosts(*base, options.redo_hosts, hosts);
    base->consolidate();
    // Every shard must cut the same gaps, so they are the base's alone.
    if (!options.recheck) gaps_to_share = missing_from(*base, options);
    may_resume &= distrusted_before.contains(Consensus(base->coverage).distrusted());
    if (!resumed) ledger.shards = base->shards;
    take_in(ledger, std::move(*base));
  }
  // Nothing tells which code a command runs, so no other ledger may pass for one of the same.
  if (ClaimInfo& claim = ledger.job.claim;
      claim.candidate.kind == CandidateKind::program && !options.revision)
    claim.code = {code_file("")};
  const bool newly_dropped = std::ranges::any_of(options.redo_hosts, [&](const std::string& name) {
    return !ledger.coverage.dropped_hosts().contains(Host(name));
  });
  drop_hosts(ledger, options.redo_hosts, hosts);
  assign_part(ledger, options, gaps_to_share, may_resume);
  ledger.consolidate();

  std::vector<Range> to_do = choose_work(ledger, options, hosts);
  const RangeSet planned = RangeSet::of(to_do);
  const DriverOptions driver{.threads = options.threads,
                             .listed = std::max(listed, ledger.coverage.list_capacity()),
                             .fail_fast = options.fail_fast,
                             .scale = {ledger.job.inputs.indices.size(),
                                       ledger.coverage.covered().without(planned).count(),
                                       ledger.sharing_tiles(), planned.count() / hosts.size()}};
  note_replays(ledger.coverage, planned);
  // A copy of the whole base in each shard would make a merge of them quadratic. Each keeps what it
  // works on and an equal share of the rest, so that together they still have all of it.
  if (base && ledger.part) {
    own_work.add(planned);
    if (ledger.part->indices) own_work.add(*ledger.part->indices);
    if (const auto share = ledger.part->shard.share_of(RangeSet(ledger.job.inputs.indices)))
      own_work.add(*share);
    ledger.keep_only(own_work);
  }
  return {work, std::move(ledger), std::move(to_do), driver,
          !resumed || newly_revised || newly_dropped || options.gaps_of};
}

}  // namespace everyn
