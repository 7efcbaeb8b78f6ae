#include "report/sweep_summary.hpp"

#include "inputs/error_buckets.hpp"
#include "ledger/history.hpp"
#include "report/values.hpp"
#include "text/names.hpp"

namespace everyn {
namespace {

Scope scope_for(const Summary& summary) {
  const InputSpec& inputs = summary.job.inputs;
  const bool whole_spread =
      inputs.kind == InputKind::spread && summary.extent.checked == inputs.indices.size();
  if (!summary.counts_in_n() && !whole_spread) {
    // One move deep, a sample does not settle even the N that it tried.
    return summary.job.claim.scope_rule == ScopeRule::any_range ? Scope::sample
                                                                : Scope::consistency;
  }
  return scope_of(summary.job.claim, summary.range().value_or(inputs.range));
}

// `summary` still lists all the mismatches that are known.
std::optional<Range> verified_prefix(const Summary& summary) {
  const auto& [indices, gaps, checked] = summary.extent;
  if (!indices || !summary.counts_in_n()) return std::nullopt;
  Count end = gaps.empty() ? Count{indices->last} + 1 : gaps.ranges().front().first;
  if (!summary.failures.regions.empty())
    end = std::min<Count>(end, summary.failures.regions.front().values.first);
  if (end == indices->first) return std::nullopt;
  const Range prefix{indices->first, static_cast<u64>(end - 1)};
  return scope_of(summary.job.claim, prefix) == Scope::exhaustive ? std::optional{prefix}
                                                                  : std::nullopt;
}

void add_failures(Summary& summary, const Ledger& ledger, const Consensus& consensus, Range indices,
                  std::size_t max_listed) {
  Failures& failures = summary.failures;
  if (failures.count == 0) return;
  failures.regions =
      failing_regions(consensus, ledger.job.inputs, indices, ledger.level_of_tiles());
  failures.smallest = consensus.mismatches(indices);
  if (failures.smallest.size() > failures.count && !ledger.part)
    summary.error = "the ledgers disagree: they list more mismatches than any of them counts";
  if (failures.smallest.size() > max_listed) failures.smallest.resize(max_listed);
  for (const ListedMismatch& listed : ledger.coverage.sightings())
    failures.seen_by[listed.mismatch.n].add(listed.hosts);
  for (const Tile& tile : ledger.coverage.tiles()) {
    if (tile.first && tile.hosts.size() == 1) failures.seen_by[tile.first->n].add(tile.hosts);
  }
  for (const Witness& witness : consensus.witnesses()) {
    if (witness.mismatch != nullptr && failures.seen_by[witness.mismatch->n].empty())
      failures.seen_by[witness.mismatch->n] = witness.seen_by();
  }
  if (ledger.coverage.list_is_full() &&
      failures.smallest.size() < std::min<Count>(max_listed, failures.count)) {
    summary.notes.push_back(
        fmt::format("The ledger lists only the {} smallest mismatches of the job.",
                    ledger.coverage.list_capacity()));
  }
}

std::string resume_command(const Job& job, const Resumption& resumption, std::string_view options) {
  std::vector<std::string> words{resumption.command};
  // A ledger never chooses what runs or is read, so those must be typed again.
  if (const Candidate& candidate = job.claim.candidate;
      candidate.kind == CandidateKind::code || candidate.kind == CandidateKind::program) {
    words.push_back(fmt::format("--{} {}", name_of(candidate.kind), shell_word(candidate.text)));
  }
  if (job.claim.candidate.is_users_code() && !job.claim.revision.empty())
    words.push_back("--revision " + shell_word(job.claim.revision));
  if (job.inputs.kind == InputKind::file)
    words.push_back("--inputs-from " + shell_word(job.inputs.file));
  return fmt::format("{}{} --ledger {} {}",
                     resumption.first_step.empty() ? "" : resumption.first_step + "; ",
                     joined(words, " "), shell_word(resumption.ledger), options);
}

std::string redo_options(const HostSet& hosts) {
  Words options;
  for (const Host host : hosts) options.push_back("--redo-host " + shell_word(host.name()));
  return joined(options, " ");
}

void add_trust_advice(Summary& summary, SweepEvidence& sweep, const Ledger& ledger,
                      const Consensus& consensus, const Resumption& resumption) {
  const History& history = sweep.history;
  std::vector<const Dispute*> open;
  for (const Dispute& dispute : history.disputes) {
    if (!dispute.settled) open.push_back(&dispute);
  }
  const RangeSet gaps = summary.extent.gaps.without(consensus.in_open_dispute());
  const Count to_redo =
      consensus.distrusted().empty() ? 0 : gaps.within(ever_run(ledger.legs)).count();
  std::string options;
  if (!open.empty()) {
    summary.error = fmt::format(
        "results for {} disagree, from {}{}", indices_text(open.front()->indices, summary.job),
        hosts_text(open.front()->hosts),
        open.size() > 1 ? fmt::format(" ({} are disputed in all)", counted(open.size(), "tile"))
                        : "");
    HostSet barred = open.front()->barred;
    barred.add(consensus.distrusted());
    summary.notes.push_back(
        barred.empty() ? "One more run settles that."
                       : fmt::format("A run on a machine other than {} settles that by majority.",
                                     hosts_text(barred)));
    // A redo runs the disputes too, where a re-check would only nibble at the rest.
    options = to_redo > 0 ? redo_options(consensus.distrusted()) : "--recheck 1%";
  } else if (to_redo > 0) {
    summary.notes.push_back(
        fmt::format("The work of {} does not count until another machine has done it again: {}.",
                    hosts_text(consensus.distrusted()), counted(to_redo, "value")));
    options = redo_options(consensus.distrusted());
  } else if (history.discounted > 0) {
    summary.notes.push_back(fmt::format(
        "A tile that {} shared has been outvoted, so their work counts only once another machine "
        "agrees with it. Resume the job on one.",
        hosts_text(consensus.suspects())));
  } else if (!history.unsteady.empty() && summary.failures.count == 0) {
    summary.notes.push_back(
        fmt::format("The code once went wrong on {}, and then did not again, so this job cannot "
                    "hold. If the code is "
                    "at fault, mend it and start a new ledger. If the machine is, have another do "
                    "its work again.",
                    hosts_text(history.unsteady)));
    options = redo_options(history.unsteady);
  }
  if (!options.empty() && !resumption.ledger.empty())
    sweep.next_command = resume_command(summary.job, resumption, options);
}

// A mismatch whose tile does not count is in no total, but nobody has refuted it.
void note_uncounted_mismatches(Summary& summary, const Consensus& consensus,
                               const RangeSet& asked) {
  std::vector<const Witness*> found;
  for (const Witness& witness : consensus.witnesses()) {
    const Range indices = witness.vote.indices;
    if (asked.overlaps(indices) && !consensus.covered().overlaps(indices))
      found.push_back(&witness);
  }
  if (found.empty()) return;
  const Witness& first = **std::ranges::min_element(
      found, {}, [](const Witness* witness) { return witness->mismatch == nullptr; });
  summary.notes.push_back(fmt::format(
      "A mismatch {} was seen by {}{}. It is not counted yet, and stands until two other hosts "
      "have run it and found none.",
      first.mismatch != nullptr ? "at " + short_input_text(first.mismatch->n, summary.job.claim)
                                : "in " + indices_text(first.vote.indices, summary.job),
      hosts_text(first.seen_by()), found.size() > 1 ? ", and there are more" : ""));
}

// A tile of a plain range speaks for all the bars that it covers. Any other tile has values from
// all over, so only the places of its own largest errors are known.
std::vector<Maximum> error_profile(const InputSpec& inputs, const Consensus& consensus) {
  std::vector<Maximum> bars(kErrorBars, {-1});
  const Range range = inputs.range;
  for (const Tile* tile : consensus.counted()) {
    for (const Maximum& error : tile->tally.worst) {
      if (!range.contains(error.n)) continue;
      const Range span = inputs.kind == InputKind::range ? tile->indices : Range{error.n, error.n};
      const std::size_t first = bar_of(span.first, range);
      const std::size_t end = span.last == range.last ? kErrorBars : bar_of(span.last + 1, range);
      for (std::size_t bar = first; bar < std::max(end, first + 1); ++bar) {
        if (is_worse(error, bars[bar])) bars[bar] = error;
      }
    }
  }
  return bars;
}

void add_errors(Summary& summary, const Tally& tally, const Consensus& consensus) {
  const ClaimInfo& claim = summary.job.claim;
  if (claim.has_condition())
    summary.excluded = fmt::to_string(tally.totals[claim.totals.size() - 1]);
  if (!claim.tolerance) return;
  for (const Maximum& error : tally.worst)
    summary.worst.push_back({error.value, keys_at(claim.axes, error.n)});
  summary.profile = error_profile(summary.job.inputs, consensus);
  if (claim.tolerance->by_older_rules) {
    summary.notes.emplace_back(
        "An earlier release measured these errors, by its rule: just below a reference that is a "
        "power of two it took the spacing above, and so half the error of today's rule. An "
        "infinite "
        "result was infinitely wrong. To measure by today's rule, start a new ledger.");
  }
}

void add_remarks(Summary& summary, const History& history, const Ledger& ledger) {
  std::set<std::string> remarks = ledger.remarks;
  for (const Mismatch& listed : summary.failures.smallest) {
    if (!listed.detail.empty()) remarks.erase(incident_text(listed, ledger.job.claim));
  }
  for (const std::string& remark : remarks) summary.notes.push_back(printable(remark));
  if (history.uncompared > 0) {
    summary.notes.push_back(fmt::format(
        "{} of a second run could not be compared with the first, because only a whole tile can "
        "be.{}",
        counted(history.uncompared, "value"),
        std::ranges::any_of(ledger.legs, [](const Leg& leg) { return leg.ended.empty(); })
            ? " A version 1 ledger may hold the whole job in a few."
            : ""));
  }
}

}  // namespace

Summary summarise(const Ledger& ledger, std::size_t max_listed, const Resumption& resumption) {
  const Consensus consensus(ledger.coverage);
  Summary summary{.job = ledger.job};
  SweepEvidence sweep{.from_ledger = !resumption.ledger.empty()};
  Extent& extent = summary.extent;
  extent.indices = ledger.own_indices();
  if (ledger.part) sweep.shard = ledger.part->shard;

  RangeSet asked;
  if (extent.indices) {
    // A tile cannot be split, so earlier work that straddles a shard's end is reported with it.
    const Range indices = consensus.widened(*extent.indices);
    asked = RangeSet(indices);
    extent = {indices, asked.without(consensus.covered()),
              consensus.covered().within(asked).count()};
    sweep.played.tally = consensus.tally(indices);
    summary.failures.count = sweep.played.tally.mismatches;
    add_failures(summary, ledger, consensus, indices, max_listed);
  }
  if (ledger.recheck) sweep.recheck_left = ledger.recheck->left.within(asked).count();
  summary.scope = scope_for(summary);
  sweep.history = history_of(ledger, consensus, asked, extent.gaps);

  Leg all;
  all.cpu_seconds = Seconds::zero();
  for (const Leg& leg : ledger.legs) all.add_effort(leg);
  sweep.played.cpu_seconds = all.cpu_seconds;
  summary.seconds = all.seconds;
  sweep.played.per_second = all.rate();
  if (!ledger.legs.empty()) {
    const Leg& last = ledger.legs.back();
    sweep.played.threads = last.threads;
    sweep.played.kernel = last.kernel;
    summary.origin = last.origin;
  }
  add_errors(summary, sweep.played.tally, consensus);
  if (!summary.is_vacuous()) sweep.verified_prefix = verified_prefix(summary);
  add_remarks(summary, sweep.history, ledger);
  note_uncounted_mismatches(summary, consensus, asked);
  add_trust_advice(summary, sweep, ledger, consensus, resumption);
  summary.evidence = std::move(sweep);
  return summary;
}

}  // namespace everyn
